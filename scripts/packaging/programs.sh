# shellcheck shell=bash
# The programs that are one file: for Linux on x86-64 and on Arm, and for Windows. Sourced by scripts/package.

# build_program NAME TARGET [CMAKE OPTION...]
build_program() {
  build "$work/$1/sievekit" "$2" -DCMAKE_PREFIX_PATH="$work/$1/prefix" -DCMAKE_EXE_LINKER_FLAGS='-static -s' \
    -DBUILD_SHARED_LIBS=OFF -DSIEVEKIT_{MPI,INSTALL,ASSERTIONS}=OFF "${@:3}"
}

# archive PROGRAM ARCHIVE packs it with the licences and the manual, and unpacks that again in $trial.
archive() {
  local folder=$work/archive/sievekit-$version
  rm -rf "$work/archive"
  mkdir -p "$folder"
  cp -r "$1" LICENSE README.md CHANGELOG.md docs "$notices" "$folder"
  (cd "$work/archive" && cmake -E tar "c$([[ $2 == *.zip ]] || echo z)f" "$2" --format="$([[ $2 == *.zip ]] && echo zip || echo gnutar)" -- "${folder##*/}")
  (cd "$trial" && cmake -E tar xf "$2" && mv "sievekit-$version" unpacked)
}

# offer_glibc_source ARCHITECTURE VERSION. A static program contains glibc, whose licence asks that its exact source be
# offered beside it. If the mirror lacks that version, the release fails.
offer_glibc_source() (
  local folder=$work/glibc-$2
  fetch_sources
  mkdir -p "$folder"
  cd "$folder"
  quietly source_apt source --download-only "glibc=$2" ||
    { echo "The source of glibc $2 cannot be had; upgrade the C library's packages, and try again" >&2 && exit 1; }
  tar cf "$dist/sievekit-$version-linux-$1-glibc-source.tar" -C "$work" "${folder##*/}"
)

# try_in_empty_root [EMULATOR] uses threads, a temporary file, each codec, UTF-16 and the topology.
try_in_empty_root() (
  cd "$trial"
  mkdir root
  cp unpacked/sievekit "$@" root
  local run=(env -i TMPDIR=/ "$(command -v unshare)" --map-root-user --root=root ${1:+"/${1##*/}"} /sievekit)
  [ "$("${run[@]}" count 1e9 -t 2)" = 50847534 ]
  "${run[@]}" list 1e7 -o p.txt.zst
  "${run[@]}" list 1e7 | iconv -t UTF-16 > p.txt
  cmake -E tar cf p.zip --format=zip p.txt
  [ "$("${run[@]}" file count p.txt.zst)" = 664579 ]
  [ "$("${run[@]}" file count - < p.zip)" = 664579 ]
  for packer in gzip xz bzip2; do [ "$(echo 2 3 5 | $packer | "${run[@]}" file count -)" = 3 ]; done
  HWLOC_SYNTHETIC='pack:3 core:1 pu:1' ${1:+"$1"} unpacked/sievekit bench --workload l2 --size 0.001 --repeats 1 -t 1 | grep -q 'socket'
)

# try_commands 'COMMAND' PYTEST_ARGUMENT... runs tests of the command line with that command as sievekit.
try_commands() {
  printf '#!/bin/sh\nexec %s "$@"\n' "$1" > "$trial/launcher"
  chmod +x "$trial/launcher"
  SIEVEKIT=$trial/launcher /usr/bin/python3 -B -m pytest -q -p no:cacheprovider -m 'not slow and not memory' "${@:2}"
}

package_x86() {
  CC=gcc CXX=g++ build_dependencies x86 OFF
  build_program x86 sievekit_program
  offer_glibc_source x86_64 "$(dpkg-query -W -f '${source:Version}' libc6-dev)"
  archive "$work/x86/sievekit/sievekit" "$dist/sievekit-$version-linux-x86_64.tar.gz"
  try_in_empty_root
  try_commands "$trial/unpacked/sievekit" tests/frontends/test_{cases,compression,files,manual,process,wide}.py
}

package_arm() {
  local toolchain=(--toolchain "$PWD/scripts/cmake/aarch64.cmake")
  ensure_packages g++-aarch64-linux-gnu qemu-user-static
  CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ build_dependencies arm OFF "${toolchain[@]}"
  build_program arm sievekit_program "${toolchain[@]}"
  offer_glibc_source aarch64 "$(dpkg-query -W -f '${Built-Using}' libc6-dev-arm64-cross | sed -E 's/.*glibc \(= ([^)]*)\).*/\1/')"
  archive "$work/arm/sievekit/sievekit" "$dist/sievekit-$version-linux-aarch64.tar.gz"
  try_in_empty_root /usr/bin/qemu-aarch64-static
  try_commands "qemu-aarch64-static $trial/unpacked/sievekit" tests/frontends/test_{cases,wide}.py
}

# The tests set it beside the program for x86-64 Linux.
package_windows() (
  local toolchain=(--toolchain "$PWD/scripts/cmake/mingw.cmake")
  ensure_packages g++-mingw-w64-x86-64-posix wine wine64 libgtest-dev
  [ -x "$work/x86/sievekit/sievekit" ] || { echo "Package x86 before windows" >&2 && exit 2; }
  CC=x86_64-w64-mingw32-gcc-posix CXX=x86_64-w64-mingw32-g++-posix build_dependencies windows OFF "${toolchain[@]}"
  build_program windows all "${toolchain[@]}" -DSIEVEKIT_TESTS=ON
  archive "$work/windows/sievekit/sievekit.exe" "$dist/sievekit-$version-windows-x86_64.zip"

  export WINEPREFIX=$work/windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  wineserver --persistent # or each command would start it again
  trap 'wineserver --kill' EXIT
  wine wineboot --init > /dev/null 2>&1
  SIEVEKIT_TEST_EFFORT=0.2 ctest --test-dir "$work/windows/sievekit" --output-on-failure --no-tests=error \
    --timeout 300 --exclude-regex '^slow_' --parallel "$cores"
  export SIEVEKIT_TBB_LIBRARY=$work/windows/prefix/lib/libtbb12.a
  SIEVEKIT_FOR_LINUX=$work/x86/sievekit/sievekit try_commands "wine $trial/unpacked/sievekit.exe" \
    tests/frontends/{test_cases,windows}.py
)
