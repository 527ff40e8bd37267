#include "io/rows/npy.hpp"

#include <cstring>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine/system_files.hpp"

namespace sievekit::detail::inline io_layer {

std::string npy_header(WordType word, u64 rows, std::optional<u64> columns) {
  const char byte_order = word.bytes == 1 ? '|' : '<';
  const std::string type = formatted("{}{}{}", byte_order, word.is_signed ? 'i' : 'u', word.bytes);
  std::string header(kNpyMagic);
  header += {1, 0, static_cast<char>(kNpyHeaderBytes - 10), 0};
  header += formatted("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type, rows,
                      columns ? formatted(", {}", *columns) : ",");
  header.resize(kNpyHeaderBytes - 1, ' ');
  return header + '\n';
}

NpyArray read_npy_header(std::string_view bytes, const std::string& name, size_t columns) {
  const auto refuse = [&](const std::string& cause) { fail(ErrorKind::bad_data, "{} {}", name, cause); };
  if (!bytes.starts_with(kNpyMagic) || bytes.size() < 12)
    refuse("is not a finished .npy file: it does not begin as one");
  if (bytes[6] < 1 || bytes[6] > 3) refuse("has a .npy version that this sievekit does not know");
  const size_t start = bytes[6] == 1 ? 10 : 12;
  size_t length = 0;
  std::memcpy(&length, &bytes[8], start - 8);
  if (length > bytes.size() - start) refuse("has a .npy header that is cut short or too long");

  // The text between two marks, after a key of the header's dictionary.
  const auto value = [&, header = bytes.substr(start, length)](std::string_view key, std::string_view opening,
                                                               std::string_view closing) {
    const size_t found = header.find(key);
    const size_t begin =
        found == std::string_view::npos ? found : header.find_first_of(opening, found + key.size() + 1);
    const size_t end = begin == std::string_view::npos ? begin : header.find_first_of(closing, begin + 1);
    if (end == std::string_view::npos) refuse(formatted("has a .npy header with no {}", key));
    return header.substr(begin + 1, end - begin - 1);
  };
  const std::string_view type = value("descr", "'\"", "'\"");
  if (type.size() != 3 || (type[0] != '<' && type[0] != '|') ||
      (type[1] != 'u' && type[1] != 'i' && type != "<f4" && type != "<f8") ||
      std::string_view("1248").find(type[2]) == std::string_view::npos) {
    refuse(formatted("holds {}, not little-endian numbers; save it with astype('<u8')", quote(type)));
  }
  const std::string_view shape = value("shape", "(", ")");
  const auto sizes = split(shape, ',');
  const auto count = leading_number(trim(sizes[0]));
  if (!count || sizes.size() != 2 ||
      (trim(sizes[1]).empty() ? "1" : trim(sizes[1])) != std::to_string(columns)) {
    refuse(columns > 1 ? formatted("has the shape {}, not {} columns", quote(shape), columns)
                       : formatted("has the shape {}, and a list of primes has one dimension; a list of "
                                   "matches needs --tuplet or --pattern",
                                   quote(shape)));
  }
  if (columns > 1 && trim(value("fortran_order", ": ", ",}")).ends_with("True"))
    refuse("is in Fortran order; save it with numpy.ascontiguousarray");
  return {start + length, count.value_or(0), static_cast<size_t>(type[2] - '0'), type[1]};
}

}  // namespace sievekit::detail::inline io_layer
