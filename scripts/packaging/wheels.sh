# shellcheck shell=bash
# The manylinux wheels. conda-forge has the Pythons, and a compiler for an old C library. Sourced by scripts/package.

# The last serves every later Python that has the GIL.
PYTHONS=(3.10 3.11 3.12)

package_wheels() (
  local tools=$work/wheels/tools python wheel
  [ -d "$tools" ] || conda_environment "$tools" gxx_linux-64=12 sysroot_linux-64=2.28
  export CC=$tools/bin/x86_64-conda-linux-gnu-gcc CXX=$tools/bin/x86_64-conda-linux-gnu-g++
  export LDFLAGS=-static-libstdc++ # the systems of that age have too old a one
  build_dependencies wheels ON
  export CMAKE_PREFIX_PATH=$work/wheels/prefix
  for python in "${PYTHONS[@]}"; do
    local home=$work/wheels/python-$python
    [ -d "$home" ] || conda_environment "$home" "python=$python"
    # Without the library path, auditwheel would carry the system's oneTBB.
    wheel=$(PYTHON=$home/bin/python WHEEL_FOLDER=$work/wheels/sievekit LD_LIBRARY_PATH=$CMAKE_PREFIX_PATH/lib scripts/wheel)
    [[ $wheel == *manylinux_2_2[0-8]_x86_64* ]] || { echo "$wheel needs too new a system" >&2 && exit 1; }
    try_wheel "$home/bin/python" "$PWD/$wheel"
  done
)

# pip may take only wheels, so no compiler can help.
try_wheel() (
  local tests=$PWD/tests/python
  unset CC CXX LDFLAGS
  cd "$trial"
  quietly "$1" -m venv --clear venv
  quietly venv/bin/pip install --only-binary :all: "$2" "${WHEEL_TEST_REQUIREMENTS[@]}"
  PATH=$trial/venv/bin:$PATH SIEVEKIT_CARRIES_TBB=1 python -B -m pytest -q -p no:cacheprovider "$tests"
)
