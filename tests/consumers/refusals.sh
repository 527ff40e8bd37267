#!/usr/bin/env bash
# refusals.sh SOURCE: what must not compile, each with the words of its error.
set -euo pipefail

# refused WORDS CODE [FLAG...]
refused() {
  local errors
  if errors=$(c++ -std=c++20 -fsyntax-only -I"$source" -I"$source/engine/include" "${@:3}" -x c++ - <<< "$2" 2>&1); then
    echo "This compiled, with the flags '${*:3}': $2" >&2
    exit 1
  fi
  grep -qF "$1" <<< "$errors" || { echo "$errors" >&2 && exit 1; }
}

source=$1
for call in 'is_prime(x)' 'count_primes(x, x + 1000)' 'PrimeIterator(+x).next()'; do
  refused sievekit::wide:: "#include <sievekit/wide.hpp>
    using namespace sievekit; auto ask(uint128 x) { return $call; }"
done
for flag in -ffast-math -ffinite-math-only; do
  refused 'IEEE arithmetic' '#include "kernels/kernels.hpp"' $flag
done
for header in "$source"/engine/include/sievekit/*.hpp; do
  refused '#error "sievekit' "#include <sievekit/${header##*/}>" -std=c++17 -fmax-errors=1
done
