// One interface to every format that holds a list of primes. A reader keeps no position, so threads may share
// it.
#pragma once

#include <memory>
#include <optional>

#include "base/function_ref.hpp"
#include "base/range.hpp"
#include "formats/file.hpp"
#include "formats/format.hpp"

namespace sievekit::detail {

// Gives the next run of ascending numbers, valid until the next call; an empty one at the end.
using NumberCursor = std::function<std::span<const u64>()>;

// Told of the bytes read during a long call; it may throw to end it.
using ReadProgress = FunctionRef<void(u64 bytes)>;

class PrimeReader {
 public:
  struct Summary {
    u64 count = 0;
    u64 first = 0;
    u64 last = 0;
    std::optional<Range> stored{};
  };

  PrimeReader(File file, Format format) : file_(std::move(file)), format_(format) {}
  PrimeReader(const PrimeReader&) = delete;
  PrimeReader& operator=(const PrimeReader&) = delete;
  virtual ~PrimeReader() = default;

  [[nodiscard]] const File& file() const { return file_; }
  [[nodiscard]] Format format() const { return format_; }

  // The numbers in a range. The reader must outlive the cursor, and `progress` too.
  [[nodiscard]] virtual NumberCursor read(Range range, ReadProgress progress) const = 0;

  // These three read through the file, unless a format knows better.
  [[nodiscard]] virtual Summary summary(ReadProgress progress) const;
  [[nodiscard]] virtual u64 count(Range range, ReadProgress progress) const;
  [[nodiscard]] virtual u64 at(u64 index, ReadProgress progress) const;  // from 0, below the count

 protected:
  [[noreturn]] void refuse(const std::string& cause) const;
  void require_size(u64 bytes) const;

 private:
  File file_;
  Format format_;
};

// Why `number` cannot follow `previous` (0 at the start) in a list of primes; empty if it can.
std::string order_fault(u64 previous, u64 number);

std::unique_ptr<PrimeReader> open_reader(const std::string& path, const std::string& format);

std::unique_ptr<PrimeReader> open_block_reader(File file);
std::unique_ptr<PrimeReader> open_array_reader(File file, Format format);
std::unique_ptr<PrimeReader> open_text_reader(File file, Format format);

}  // namespace sievekit::detail
