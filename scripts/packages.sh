# shellcheck shell=bash
# Sourced by the other scripts: what each job needs, and how to get it.

BUILD_PACKAGES=(g++ cmake ninja-build libtbb-dev libboost-dev libcli11-dev libfmt-dev libhwloc-dev libxxhash-dev nlohmann-json3-dev
  zlib1g-dev libdeflate-dev libzstd-dev liblzma-dev libbz2-dev libminizip-dev libpng-dev)
TEST_PACKAGES=(libgtest-dev libsimde-dev python3-pytest python3-numpy time libopenmpi-dev openmpi-bin
  zsh fish groff-base)
BROWSER_PACKAGES=(chromium fonts-dejavu-core) # Ubuntu has no such package, so only .ci/run asks for it
LINT_PACKAGES=(clang clang-format-14 clang-tidy-14 g++-mingw-w64-x86-64-posix libbenchmark-dev python3-dev python3-venv)
SANITIZE_PACKAGES=(clang libclang-rt-dev)
EMULATION_PACKAGES=(g++-aarch64-linux-gnu qemu-user)
INSTALL_TEST_PACKAGES=(pkg-config python3-dev python3-venv)
WHEEL_TEST_REQUIREMENTS=(pytest cython setuptools pandas matplotlib pyarrow duckdb polars)

# What a build needs from conda-forge.
CONDA_CODECS=(zlib libdeflate zstd liblzma-devel bzip2 libpng 'minizip<4.1') # later ones overwrite GoogleTest with a copy of their own
CONDA_PACKAGES=(cxx-compiler binutils cmake ninja tbb-devel libboost-headers cli11 fmt xxhash nlohmann_json libhwloc
  "${CONDA_CODECS[@]}")

# conda_environment FOLDER PACKAGE...
conda_environment() {
  local conda
  conda=$(type -P "${MAMBA_EXE:-micromamba}" mamba "${CONDA_EXE:-conda}" | head -n 1) || true
  if [ -z "$conda" ]; then
    echo "This takes packages from conda-forge. Install micromamba, mamba or conda, none of which needs root." >&2
    exit 1
  fi
  echo "Installing from conda-forge, in $1: ${*:2}" >&2
  quietly "$conda" create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null) == installed* ]] || echo "$package"
  done
}

# Debian 12 and Ubuntu 22.04 are the first whose compiler and oneTBB are new enough. Their apt is 2.4 or later.
has_suitable_packages() {
  command -v dpkg-query > /dev/null && command -v apt-get > /dev/null &&
    dpkg --compare-versions "$(dpkg-query -W -f '${Version}' apt)" ge 2.4 &&
    { [ "$(id -u)" -eq 0 ] || command -v sudo > /dev/null || [ -z "$(missing_packages "${BUILD_PACKAGES[@]}")" ]; }
}

# Installs what a build needs: with apt-get if that can, and otherwise from conda-forge into build-conda/.
ensure_build_packages() {
  local prefix=$PWD/build-conda
  if [ ! -d "$prefix" ] && has_suitable_packages; then
    ensure_packages "${BUILD_PACKAGES[@]}"
    return
  fi
  [ -x "$prefix/bin/c++" ] || conda_environment "$prefix" "${CONDA_PACKAGES[@]}"
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CC=$prefix/bin/cc CXX=$prefix/bin/c++
}

# Installs those of the Debian packages that are missing. Elsewhere it names them, and carries on.
ensure_packages() {
  if ! command -v apt-get > /dev/null || ! command -v dpkg-query > /dev/null; then
    OTHER_SYSTEM_NOTE="This is not Debian or Ubuntu, so nothing was installed. Install your system's equivalents of: $*"
    trap '[ $? -eq 0 ] || echo "$OTHER_SYSTEM_NOTE" >&2' EXIT
    return
  fi
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" -ne 0 ]; then
    command -v sudo > /dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2; exit 1; }
    as_root=(sudo)
  fi
  echo "Installing with apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 < /dev/null || echo "apt-get update failed; trying the lists at hand" >&2
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 < /dev/null) || { echo "$output" >&2; return 1; }
}

# build FOLDER TARGET [CMAKE OPTION...], from the project's root.
build() {
  local folder=$1 target=$2 generator=()
  shift 2
  if [ ! -f "$folder/CMakeCache.txt" ]; then
    echo "Building in $folder/ (about three minutes on two cores the first time)" >&2
    if command -v ninja > /dev/null; then generator=(-G Ninja); fi
  fi
  if [ $# -gt 0 ] || { [ ! -f "$folder/build.ninja" ] && [ ! -f "$folder/Makefile" ]; }; then
    quietly cmake -B "$folder" ${generator[@]+"${generator[@]}"} "$@"
  fi
  quietly cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$target"
}

# build_sanitized FOLDER TARGET SANITIZERS [CMAKE OPTION...]
build_sanitized() {
  build "$1" "$2" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O1 -gline-tables-only' \
    -DSIEVEKIT_SANITIZE="$3" -DSIEVEKIT_TESTS=ON -DSIEVEKIT_WERROR=ON "${@:4}"
}
