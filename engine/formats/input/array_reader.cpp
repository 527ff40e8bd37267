// Reads little-endian integers of one size: raw, or after a .npy header. Queries bisect the file.
#include <cstring>
#include <vector>

#include "formats/input/reader.hpp"
#include "formats/rows/npy.hpp"

namespace sievekit::detail {
namespace {

class ArrayReader final : public PrimeReader {
 public:
  ArrayReader(File opened, Format format) : PrimeReader(std::move(opened), format) {
    if (format == Format::npy) {
      array_ = read_npy_header(file().read_at(0, kMaxNpyHeaderBytes), file().path());
    } else {
      array_.item_bytes = format == Format::raw32 ? 4 : 8;
      array_.count = ceil_div(file().size(), array_.item_bytes);
    }
    require_size(saturating_add(array_.offset, saturating_mul(array_.count, array_.item_bytes)));
  }

  [[nodiscard]] Summary summary(ReadProgress progress) const override {
    if (array_.count == 0) return {};
    const Summary found{array_.count, at(0, progress), at(array_.count - 1, progress)};
    if (found.first < 2 || found.last < found.first)
      static_cast<void>(PrimeReader::summary(progress));  // which names the fault
    return found;
  }

  [[nodiscard]] u64 count(Range range, ReadProgress /*progress*/) const override {
    const auto [begin, end] = positions(range);
    return end - begin;
  }

  [[nodiscard]] u64 at(u64 index, ReadProgress /*progress*/) const override { return item(index); }

  [[nodiscard]] NumberCursor read(Range range, ReadProgress progress) const override {
    constexpr u64 kRun = 65536;
    return [=, this, left = positions(range), numbers = std::vector<u64>(), previous = u64{0}]() mutable {
      numbers.resize(std::min(kRun, left.second - left.first));
      load(left.first, numbers);
      for (const u64 number : numbers) {
        ++left.first;
        if (number <= previous || number < 2)
          refuse(formatted("is faulty at item {}: {}", left.first, order_fault(previous, number)));
        if (!range.contains(number))
          refuse(formatted("is faulty at item {}: {} is misplaced", left.first, number));
        previous = number;
      }
      progress(numbers.size() * array_.item_bytes);
      return std::span<const u64>(numbers);
    };
  }

 private:
  void load(u64 first, std::span<u64> numbers) const {
    const size_t size = array_.item_bytes;
    const std::span<char> bytes(reinterpret_cast<char*>(numbers.data()), numbers.size() * size);
    if (file().read_at(array_.offset + first * size, bytes) != bytes.size())
      refuse("has become shorter since it was opened");
    for (size_t i = numbers.size();
         i-- > 0 && (size < 8 || array_.is_signed);) {  // widened in place, from the end
      u64 number = 0;
      std::memcpy(&number, &bytes[i * size], size);
      if (array_.is_signed && number >> (8 * size - 1) != 0)
        refuse(formatted("is faulty at item {}: it is negative", first + i + 1));
      numbers[i] = number;
    }
  }

  [[nodiscard]] u64 item(u64 index) const {
    u64 number = 0;
    load(index, {&number, 1});
    return number;
  }

  [[nodiscard]] u64 count_below(u64 n) const {
    u64 low = 0;
    for (u64 high = array_.count; low < high;) {
      const u64 middle = low + (high - low) / 2;
      item(middle) < n ? low = middle + 1 : high = middle;
    }
    return low;
  }

  [[nodiscard]] std::pair<u64, u64> positions(Range range) const {
    if (range.empty()) return {0, 0};
    const u64 begin = count_below(range.first);
    return {begin, std::max(begin, range.last == kMax64 ? array_.count : count_below(range.last + 1))};
  }

  NpyArray array_{};
};

}  // namespace

std::unique_ptr<PrimeReader> open_array_reader(File file, Format format) {
  return std::make_unique<ArrayReader>(std::move(file), format);
}

}  // namespace sievekit::detail
