#include "prime_files/row_writer.hpp"

namespace sievekit::detail {

void RowWriter::encode(u64 task, FunctionRef<void(NumbersVisitor)> read, Encoded& encoded) {
  encoded.held.clear();
  encoded.bytes.clear();
  encoded.rows = 0;
  const auto add = [&](std::span<const u64> run) {
    encoder_.numbered() ? encoded.held.append(run) : encoder_.append(encoded.bytes, run, 0);
    encoded.rows += run.size() / columns_;
    encoded.covered = run[run.size() - columns_];
  };
  if (encoder_.numbered()) {
    u64 before = 0;
    turns_.take(
        task, [&] { read(add); },
        [&] {
          before = rows_numbered_;
          rows_numbered_ += encoded.rows;
        });
    encoder_.append(encoded.bytes, encoded.held.span(), before);
  } else {
    read(add);
  }
  encoded.checksum = sink_.checksum_of(view(encoded.bytes));
}

bool RowWriter::reserve(Encoded& encoded) {
  const u64 room = max_rows_ - sink_.at().rows;
  if (encoded.rows > room) {
    const std::string_view body = encoder_.first_rows(view(encoded.bytes), room);
    encoded.write = sink_.reserve(Chunk{body, sink_.checksum_of(body), encoded.covered, room});
  } else if (encoded.rows != 0) {
    encoded.write = sink_.reserve(Chunk{view(encoded.bytes), encoded.checksum, encoded.covered, encoded.rows});
  }
  return encoded.rows < room;
}

}  // namespace sievekit::detail
