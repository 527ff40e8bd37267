#include "formats/rows/factor_rows.hpp"

#include "base/text.hpp"

namespace sievekit::detail {

void append_factors(Bytes& bytes, Format format, u64 n, std::span<const u64> primes) {
  char* out = bytes.room(64 + 24 * primes.size());
  if (format == Format::json) {
    out = put(put(put(out, R"({"n":")"), n), R"(","factors":[)");
    for (size_t i = 0; i < primes.size(); ++i) out = put(put(put(out, i == 0 ? "\"" : ",\""), primes[i]), "\"");
    out = put(out, "]}");
  } else {
    out = put(put(out, n), format == Format::csv ? "," : ":");
    for (size_t i = 0; i < primes.size(); ++i)
      out = put(put(out, format == Format::csv && i == 0 ? "" : " "), primes[i]);
  }
  bytes.keep(put(out, "\n"));
}

}  // namespace sievekit::detail
