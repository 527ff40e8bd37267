#include "formats/npy.hpp"

namespace sievekit::detail {

std::string npy_header(std::string_view type, u64 rows, size_t columns) {
  std::string header(kNpyMagic);
  header += {1, 0, static_cast<char>(kNpyHeaderBytes - 10), 0};
  header += "{'descr': '" + std::string(type) + "', 'fortran_order': False, 'shape': (" + std::to_string(rows) +
            (columns == 1 ? "," : ", " + std::to_string(columns)) + "), }";
  header.resize(kNpyHeaderBytes - 1, ' ');
  return header + '\n';
}

}  // namespace sievekit::detail
