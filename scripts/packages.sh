# shellcheck shell=bash
# Sourced by the other scripts: what each job needs, and how to get it.

BUILD_PACKAGES=(g++ cmake ninja-build libtbb-dev libboost-dev libcli11-dev libfmt-dev libhwloc-dev libxxhash-dev nlohmann-json3-dev
  zlib1g-dev libzstd-dev liblzma-dev libbz2-dev libminizip-dev)
TEST_PACKAGES=(libgtest-dev libsimde-dev python3-pytest python3-numpy time libopenmpi-dev openmpi-bin
  chromium fonts-dejavu-core zsh fish groff-base)
LINT_PACKAGES=(clang clang-format-14 clang-tidy-14 libbenchmark-dev python3-dev python3-venv)
SANITIZE_PACKAGES=(clang libclang-rt-dev)
EMULATION_PACKAGES=(g++-aarch64-linux-gnu qemu-user)
INSTALL_TEST_PACKAGES=(pkg-config python3-dev python3-venv)

# What a build needs under the other package managers.
BREW_PACKAGES=(cmake ninja tbb boost cli11 fmt hwloc xxhash nlohmann-json zstd xz minizip)
DNF_PACKAGES=(gcc-c++ cmake ninja-build tbb-devel boost-devel cli11-devel fmt-devel hwloc-devel xxhash-devel json-devel
  zlib-devel libzstd-devel xz-devel bzip2-devel minizip-ng-compat-devel)
CONDA_PACKAGES=(cxx-compiler cmake ninja tbb-devel libboost-headers cli11 fmt xxhash nlohmann_json zlib zstd
  liblzma-devel bzip2 minizip libhwloc)

# Installs what a build needs with apt-get, dnf or Homebrew, or else into the active conda environment.
ensure_build_packages() {
  local conda=${CONDA_EXE:-${MAMBA_EXE:-}}
  if command -v apt-get > /dev/null && { [ "$(id -u)" -eq 0 ] || command -v sudo > /dev/null; }; then
    ensure_packages "${BUILD_PACKAGES[@]}"
  elif [ -n "${CONDA_PREFIX:-}" ] && [ -n "$conda" ]; then
    export CMAKE_PREFIX_PATH=$CONDA_PREFIX${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
    [ -f build/CMakeCache.txt ] || quietly "$conda" install -y -p "$CONDA_PREFIX" -c conda-forge "${CONDA_PACKAGES[@]}"
  elif command -v dnf > /dev/null; then
    rpm -q --whatprovides "${DNF_PACKAGES[@]}" > /dev/null ||
      quietly $([ "$(id -u)" -eq 0 ] || echo sudo) dnf install -y "${DNF_PACKAGES[@]}"
  elif command -v brew > /dev/null; then
    brew list --versions "${BREW_PACKAGES[@]}" > /dev/null || quietly brew install "${BREW_PACKAGES[@]}"
  else
    ensure_packages "${BUILD_PACKAGES[@]}"
  fi
}

# Installs those of the Debian packages that are missing. Elsewhere it names them, and carries on.
ensure_packages() {
  if ! command -v apt-get > /dev/null || ! command -v dpkg-query > /dev/null; then
    OTHER_SYSTEM_NOTE="This is not Debian or Ubuntu, so nothing was installed. Install your system's equivalents of: $*"
    trap '[ $? -eq 0 ] || echo "$OTHER_SYSTEM_NOTE" >&2' EXIT
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null) == installed* ]] || missing+=("$package")
  done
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
    echo "Building in $folder/ (a minute or two the first time)" >&2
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
