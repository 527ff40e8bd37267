#include "kernels/isa/avx2.hpp"

namespace sievekit::detail {

const Kernels& avx2_kernels() {
  static constexpr Kernels kTable = loops::make_table<Avx2>("avx2");
  return kTable;
}

}  // namespace sievekit::detail
