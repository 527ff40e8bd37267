# shellcheck shell=bash
# Builds the libraries that the release files carry, from Debian's source packages. Sourced by scripts/package.

cores=$(getconf _NPROCESSORS_ONLN)
sources=$work/sources

# It uses the system's own mirrors and keys, with lists of its own, so it changes nothing in the system.
source_apt() {
  apt-get -o "Dir::Etc::sourcelist=$sources/sources.list" -o Dir::Etc::sourceparts=- -o "Dir::State::lists=$sources/lists" \
    -o "Dir::Cache=$sources/cache" "$@"
}

fetch_sources() (
  [ ! -e "$sources/fetched" ] || return 0
  rm -rf "$sources"
  mkdir -p "$sources"/{lists/partial,cache}
  cd "$sources"
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u > sources.list
  quietly source_apt update
  for package in onetbb hwloc zlib libdeflate libzstd xz-utils bzip2 libpng1.6; do
    source_apt source $package > /dev/null 2>&1 && continue
    echo "The mirror lacks the newest source of $package, so this takes the one of the last point release" >&2
    quietly source_apt source $package/bookworm
  done
  touch fetched
)

# static_library NAME C_FILE..., in the current folder
static_library() {
  local name=$1
  shift
  mkdir "$name"
  (cd "$name" && printf '%s\n' "$@" | xargs -P "$cores" -n 1 "$CC" -O2 -fPIC -w -I"$prefix/include" -DZSTD_DISABLE_ASM -DPNG_ARM_NEON_OPT=0 -c)
  "$("$CC" -print-prog-name=ar)" rcs "$prefix/lib/lib$name.a" "$name"/*.o
}

# As libdeflate names its folders.
processor_family() {
  if [[ $("$CC" -dumpmachine) == x86_64* ]]; then echo x86; else echo arm; fi
}

build_codecs() {
  local zlib=("$sources"/zlib-*/) zstd=("$sources"/libzstd-*/lib) bzip2=("$sources"/bzip2-*/) xz=("$sources"/xz-utils-*/)
  local deflate=("$sources"/libdeflate-*/) png=("$sources"/libpng1.6-*/)
  mkdir "$prefix/include/minizip"
  cp "${deflate[0]}/libdeflate.h" "$prefix/include"
  cp "${zlib[0]}"/{zlib,zconf}.h "${zstd[0]}"/zstd{,_errors}.h "${bzip2[0]}/bzlib.h" "$prefix/include"
  cp "${zlib[0]}"/contrib/minizip/{unzip,ioapi}.h "$prefix/include/minizip"
  cp -r "${xz[0]}"/src/liblzma/api/lzma{,.h} "$prefix/include"
  cp "${png[0]}"/png{,conf}.h "$prefix/include"
  cp "${png[0]}/scripts/pnglibconf.h.prebuilt" "$prefix/include/pnglibconf.h"
  static_library png "${png[0]}"/png{,error,get,mem,read,rio,rtran,rutil,set,trans,wio,write,wtran,wutil}.c
  static_library z "${zlib[0]}"/{adler32,compress,crc32,deflate,inffast,inflate,inftrees,trees,zutil}.c
  static_library deflate "${deflate[0]}"/lib/{crc32,deflate_compress,gzip_compress,utils}.c "${deflate[0]}/lib/$(processor_family)/cpu_features.c"
  static_library minizip "${zlib[0]}"/contrib/minizip/{unzip,ioapi}.c
  static_library zstd "${zstd[0]}"/{common,compress,decompress}/*.c
  static_library bz2 "${bzip2[0]}"/{blocksort,bzlib,compress,crctable,decompress,huffman,randtable}.c
  quietly cmake -S "${xz[0]}" -B xz "${cmake_options[@]}" -DBUILD_SHARED_LIBS=OFF
  quietly cmake --build xz --parallel "$cores" --target liblzma
  cp xz/liblzma.a "$prefix/lib"
}

# Only what finds processors, caches and NUMA nodes.
build_hwloc() (
  mkdir hwloc
  cd hwloc
  quietly "$sources"/hwloc-*/configure --prefix="$prefix" --host="$("$CC" -dumpmachine)" --enable-static --with-pic \
    --disable-{shared,io,libxml2,cairo,libudev,plugins,readme} CFLAGS=-O2
  quietly make -j "$cores" -C hwloc install
  quietly make -C include install
)

# In a static program for Linux, oneTBB must not look for its optional parts among the system's shared libraries. On
# Windows that same look-up is how it finds the calls for processor groups, without which it runs 64 threads at most.
build_tbb() {
  local flags=
  if [ "$1" = OFF ] && [[ $("$CC" -dumpmachine) == *linux* ]]; then flags=-D__TBB_DYNAMIC_LOAD_ENABLED=0; fi
  quietly cmake -S "$sources"/onetbb-*/ -B tbb "${cmake_options[@]}" -DBUILD_SHARED_LIBS="$1" -DCMAKE_CXX_FLAGS="$flags" \
    -DTBB_{TEST,STRICT,ENABLE_IPO}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
  quietly cmake --build tbb --parallel "$cores" --target install
}

# build_dependencies NAME SHARED_TBB [CMAKE OPTION...] fills $work/NAME/prefix, with the compilers CC and CXX.
build_dependencies() (
  local folder=$work/$1/dependencies prefix=$work/$1/prefix shared_tbb=$2
  local cmake_options=(-DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX="$prefix"
    -DCMAKE_INSTALL_LIBDIR=lib "${@:3}")
  [ ! -e "$prefix/built" ] || return 0
  fetch_sources
  echo "Building the dependencies for $1" >&2
  rm -rf "$folder" "$prefix"
  mkdir -p "$folder" "$prefix"/{include,lib}
  cd "$folder"
  # A compiler for another system must see these headers, and no others of this one.
  ln -s /usr/include/{boost,fmt,xxhash.h,CLI,nlohmann} "$prefix/include"
  build_hwloc &
  build_codecs
  build_tbb "$shared_tbb"
  wait $!
  touch "$prefix/built"
)
