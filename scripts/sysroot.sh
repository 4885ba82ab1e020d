#!/bin/bash
# Usage: sysroot.sh FOLDER. Unpacks Debian's arm64 Criterion and libiberty there, and tells Meson of it in FOLDER.ini.
# apt gets a state of its own, so this needs no root and adds no architecture to the machine.
set -euo pipefail
sysroot=$1 state=$1.apt

mkdir -p "$state"/{lists,archives}/partial "$state/root"
cd "$state"
touch status
apt=(apt-get -y -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=true
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
"${apt[@]}" update || true # one unreachable source need not matter
"${apt[@]}" install --download-only --no-install-recommends libcriterion-dev libiberty-dev
for package in archives/*.deb; do dpkg-deb --extract "$package" root; done
[[ -e root/lib ]] || ln -s usr/lib root/lib # from Debian 13 on, packages leave this link to the system

printf "[constants]\nsysroot = '%s'\n" "$sysroot" >"$sysroot.ini"
mv root "$sysroot"
rm -r "$state"
