#include "kernels/isa/portable.hpp"

namespace sievekit::detail {

const Kernels& portable_kernels() {
  static constexpr Kernels kTable = loops::make_table<Portable>("portable");
  return kTable;
}

}  // namespace sievekit::detail
