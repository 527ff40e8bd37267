// Reads little-endian numbers of one size: raw, or after a .npy header.
#include <bit>
#include <cstring>

#include "base/errors.hpp"
#include "io/rows/npy.hpp"
#include "prime_files/reading/reader.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

class ArrayReader final : public PrimeReader {
 public:
  ArrayReader(Origin origin, StoredBytes file)
      : PrimeReader(std::move(origin)), file_(std::move(file)), chunk_rows_(16384 / columns()) {
    if (origin_.format == Format::npy) {
      array_ = read_npy_header(file_.read_at(0, kMaxNpyHeaderBytes), origin_.path, columns());
    } else {
      array_.item_bytes = origin_.format == Format::raw32 ? 4 : 8;
      array_.rows = ceil_div(file_.size(), row_bytes());
    }
    require_size(file_.size(), saturating_add(array_.offset, saturating_mul(array_.rows, row_bytes())));
    test_first_members();
  }

  [[nodiscard]] u64 chunks() const override { return ceil_div(array_.rows, chunk_rows_); }
  [[nodiscard]] u64 rows_before(u64 chunk) const override { return std::min(chunk * chunk_rows_, array_.rows); }
  [[nodiscard]] u64 fingerprint(Job& job) const override {
    return checksum_of(job, file_, origin_.plain_bytes);
  }

  [[nodiscard]] u128 start_of(u64 chunk) const override {
    u64 number = 0;
    read(rows_before(chunk) * columns(), {&number, 1});
    return number;
  }

  // The row after the chunk is checked with it, so that the order holds across chunks too.
  void load(u64 chunk, LoadedChunk& loaded) const override {
    const u64 first = rows_before(chunk);
    const u64 rows = std::min(chunk_rows_ + 1, array_.rows - first);
    loaded.members.clear();
    const std::span members(loaded.members.room(rows * columns()), rows * columns());
    read(first * columns(), members);
    const bool is_plain = columns() == 1 && origin_.pattern.modulus() == 1;
    for (u64 row = 0, previous = 0; row < rows; previous = members[row++ * columns()]) {
      if (is_plain && members[row] > std::max<u64>(previous, 1)) continue;
      std::array<u128, Pattern::kMaxMembers> whole;
      std::copy_n(&members[row * columns()], columns(), whole.begin());
      if (const std::string fault = row_fault(previous, std::span(whole).first(columns()), origin_.pattern);
          !fault.empty())
        refuse(formatted("is faulty at item {}: {}", (first + row) * columns() + 1, fault));
    }
    loaded.members.keep(members.data() + std::min(rows, chunk_rows_) * columns());
  }

 private:
  [[nodiscard]] u64 row_bytes() const { return array_.item_bytes * columns(); }

  void test_first_members() const {
    std::vector<u64> members(std::min(kTestedMembers, array_.rows * columns()));
    read(0, members);
    for (size_t i = 0; i < members.size(); ++i) {
      if (!is_prime(members[i]))
        refuse(formatted("is faulty at item {}: {} is extra: it is not prime", i + 1, members[i]));
    }
  }

  void read(u64 first, std::span<u64> numbers) const {
    const size_t size = array_.item_bytes;
    const std::span<char> bytes(reinterpret_cast<char*>(numbers.data()), numbers.size() * size);
    if (file_.read_at(array_.offset + first * size, bytes) != bytes.size())
      refuse("has become shorter since it was opened");
    if (size == 8 && array_.kind == 'u') return;
    for (size_t i = numbers.size(); i-- > 0;) {  // widened in place, from the end
      u64 number = 0;
      size == 4 ? std::memcpy(&number, &bytes[i * 4], 4) : std::memcpy(&number, &bytes[i * size], size);
      if (array_.kind != 'u' && number >> (8 * size - 1) != 0)
        refuse(formatted("is faulty at item {}: it is negative", first + i + 1));
      numbers[i] = array_.kind == 'f' ? whole_number(number, first + i) : number;
    }
  }

  // From 2^53 on, or 2^24 in single precision, a float may have been rounded.
  [[nodiscard]] u64 whole_number(u64 bits, u64 item) const {
    const bool single = array_.item_bytes == 4;
    const double value = single ? std::bit_cast<float>(static_cast<u32>(bits)) : std::bit_cast<double>(bits);
    if (!(value < (single ? 0x1p24 : 0x1p53)) || value != std::floor(value))
      refuse(formatted("is faulty at item {}: the float {} is no whole number, or may have been rounded",
                       item + 1, value));
    return static_cast<u64>(value);
  }

  StoredBytes file_;
  u64 chunk_rows_;
  NpyArray array_{};
};

}  // namespace

std::unique_ptr<PrimeReader> open_array_reader(PrimeReader::Origin origin, StoredBytes file) {
  return std::make_unique<ArrayReader>(std::move(origin), std::move(file));
}

}  // namespace sievekit::detail::inline prime_files_layer
