#include "kernels/isa/avx2.hpp"
#include "kernels/isa/avx2_curves.hpp"

namespace sievekit::detail {

const Kernels& avx2_kernels() {
  static constexpr Kernels kTable = [] {
    Kernels table = loops::make_table<Avx2>("avx2");
    table.keep_wide_primes =
        Avx2::entry<loops::keep_wide_primes<LimbLadders<3>, LimbLadders<4>, LimbLadders<5>>>;
    table.keep_wide_probable_primes =
        Avx2::entry<loops::keep_probable_primes<u128, LimbLadders<3>, LimbLadders<4>, LimbLadders<5>>>;
    table.run_wide_curves = run_vector_curves<Avx2>;
    return table;
  }();
  return kTable;
}

}  // namespace sievekit::detail
