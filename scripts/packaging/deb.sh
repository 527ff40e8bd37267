# shellcheck shell=bash
# The Debian package, which links the system's own libraries. Sourced by scripts/package.

package_deb() {
  local root=$work/deb/debian/sievekit architecture
  architecture=$(dpkg --print-architecture)
  local deb=$dist/sievekit_${version}_$architecture.deb
  build "$work/deb/sievekit" sievekit_installables -DCMAKE_INSTALL_PREFIX=/usr -DSIEVEKIT_MPI=OFF
  rm -rf "$work/deb/debian"
  DESTDIR=$root quietly cmake --install "$work/deb/sievekit" --strip
  mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
  mv "$root"/usr/share/doc/sievekit/{LICENSE,copyright}
  gzip -9n "$root/usr/share/man/man1/sievekit.1"

  mkdir "$root/DEBIAN"
  echo 'activate-noawait ldconfig' > "$root/DEBIAN/triggers"
  touch "$work/deb/debian/control" # dpkg-shlibdeps looks for it
  local depends
  depends=$(cd "$work/deb" && dpkg-shlibdeps -O "$root/usr/bin/sievekit" "$root"/usr/lib/*/libsievekit.so.*."$version")
  cat > "$root/DEBIAN/control" << END
Package: sievekit
Version: $version
Architecture: $architecture
Maintainer: The sievekit project
Section: math
Priority: optional
Installed-Size: $(du -sk "$root" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Description: parallel sieve engine for primes, arithmetic functions and impartial games
 The command line, the shared library, and its headers for C and C++.
END
  quietly dpkg-deb --root-owner-group --build "$root" "$deb"
  try_deb "$deb"
}

# apt must be able to install it, and its unpacked files must build the examples.
try_deb() (
  local examples=$PWD/examples
  quietly apt-get install --simulate "$1"
  cd "$trial"
  dpkg-deb --extract "$1" .
  [ "$(usr/bin/sievekit count 1e9)" = 50847534 ]
  ls usr/share/{man/man1/sievekit.1.gz,bash-completion/completions/sievekit,zsh/vendor-completions/_sievekit} > /dev/null
  for example in c find_package; do
    quietly cmake -S "$examples/$example" -B "$example" -DCMAKE_PREFIX_PATH="$PWD/usr"
    quietly cmake --build "$example"
  done
  [ "$(c/first_primes | tail -n 1)" = 1000000000000000031 ]
  [ "$(find_package/twins)" = 1.77474 ]
)
