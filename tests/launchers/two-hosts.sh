#!/bin/bash
# two-hosts.sh COMMAND...: runs COMMAND on the first of two hosts, which are namespaces that end with it.
#
# The hosts are 10.77.0.1 and 10.77.0.2 on interface "control", which is for the launcher. Interface "data" also joins
# them, and "deadend" leads nowhere. Launchers get this script as their remote shell. It exits with 77 where namespaces
# cannot be made, and with 78 if a host's /dev/shm is not empty afterwards.
#
# With TWO_HOSTS_ONE_SUBNET set, "data" is in the subnet of "control", and "deadend" has no address.
set -eu
PATH=$PATH:/usr/sbin:/sbin
self=$(realpath "$0")

# on HOST COMMAND...
on() {
    # shellcheck disable=SC2016
    ip netns exec "host$1" unshare --uts sh -c \
        'hostname "host$0" && mount --bind "/run/shm$0" /dev/shm && exec "$@"' "$@"
}

make_hosts() {
    mount -t tmpfs none /run
    mkdir /run/shm1 /run/shm2
    printf '127.0.0.1 localhost\n10.77.0.1 host1\n10.77.0.2 host2\n' >/run/hosts
    mount --bind /run/hosts /etc/hosts
    ip netns add host1
    ip netns add host2
    ip link add control netns host1 type veth peer name control netns host2
    ip link add data netns host1 type veth peer name data netns host2
    for host in 1 2; do
        ip -n "host$host" -batch - <<END
link add deadend type veth peer name nowhere
address add 10.77.0.$host/24 dev control
address add 10.77.1.$host/24 dev data
address add 10.77.2.$host/24 dev deadend
link set lo up
link set control up
link set data up
link set nowhere up
link set deadend up
END
        [[ -z ${TWO_HOSTS_ONE_SUBNET-} ]] || ip -n "host$host" -batch - <<END
address delete 10.77.1.$host/24 dev data
address delete 10.77.2.$host/24 dev deadend
address add 10.77.0.1$host/24 dev data
END
    done
    for host in 1 2; do
        until (($(ip -n "host$host" -brief link | grep -c ' UP ') == 4)); do sleep 0.05; done
    done
}

case ${TWO_HOSTS_STAGE-} in
'')
    isolate=(setpriv --pdeathsig KILL unshare --net --mount --pid --fork --kill-child --mount-proc)
    ((EUID == 0)) || isolate+=(--map-root-user)
    "${isolate[@]}" sh -c 'mount -t tmpfs none /run && ip netns add a && ip link add type veth' || exit 77
    TWO_HOSTS_STAGE=inside exec "${isolate[@]}" "$self" "$@"
    ;;
inside)
    make_hosts
    status=0
    TWO_HOSTS_STAGE=shell on 1 "$@" || status=$?
    if find /run/shm1 /run/shm2 -mindepth 1 -printf 'left in /dev/shm: %f\n' | grep . >&2; then exit 78; fi
    exit $status
    ;;
shell)
    while [[ $1 == -* ]]; do shift; done
    on "${1: -1}" sh -c "${*:2}"
    ;;
esac
