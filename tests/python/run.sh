#!/bin/bash
# Usage: run.sh system|arrow PYTHON BUILD_TREE [PYTEST_OPTION...]
# `system` runs the tests with that Python, which needs pandas and pytest. `arrow` runs those that need pyarrow, Polars
# or DuckDB with a Python of the same version from conda-forge, since Debian has none of the three.
set -euo pipefail
here=$(realpath "$(dirname "$0")") python=$2 build=$(realpath "$3")
export BUILD_ROOT=$build PYTHONPATH=$build/bindings/python PYTHONDONTWRITEBYTECODE=1
pytest=(-m pytest -q -p no:cacheprovider --rootdir "$here" "${@:4}")

if [[ $1 == system ]]; then
    "$python" -c 'import importlib.util as u; assert u.find_spec("pandas") and u.find_spec("pytest")' ||
        if [[ ${DEV_INSTALLED-} ]]; then exit 1; else exit 77; fi
    exec "$python" "${pytest[@]}" "$here" --ignore "$here/arrow"
fi

prefix=$build/tests/python/arrow
if [[ ! -e $prefix/installed ]]; then
    command -v micromamba >/dev/null || { echo 'pyarrow, Polars and DuckDB need micromamba' && exit 77; }
    version=$("$python" -c 'import sysconfig; print(sysconfig.get_python_version())')
    rm -rf "$prefix"
    micromamba create --quiet --yes --no-pyc --prefix "$prefix" --override-channels --channel conda-forge \
        "python=$version" pandas polars pyarrow-core pytest python-duckdb
    touch "$prefix/installed"
fi
unset PYTHONDONTWRITEBYTECODE
PYTHONPYCACHEPREFIX=$prefix/bytecode exec "$prefix/bin/python" "${pytest[@]}" "$here"/{arrow,test_pandas.py}
