#include "tables/run.hpp"

#include "base/errors.hpp"

namespace sievekit::detail {

Range table_range(u64 start, u64 stop) {
  if (start == 0) reject("arithmetic functions are not defined at 0; start at 1");
  return {start, stop};
}

u64 last_of(u64 start, size_t count) {
  table_range(start, start);
  if (count > 0 && count - 1 > kMax64 - start) reject("the table would run past 2^64-1");
  return start + count - 1;
}

void TableRun::write(Sink& sink, FunctionRef<void(Block&, unsigned, Bytes&)> encode) {
  struct Slot {
    Bytes bytes;
    Chunk chunk{};
  };
  const auto produce = [&](Block& block, unsigned lane, Slot& slot) {
    slot.bytes.clear();
    encode(block, lane, slot.bytes);
    slot.chunk = {view(slot.bytes), sink.checksum_of(view(slot.bytes)), block.range().last,
                  block.range().size()};
  };
  try {
    ordered<Slot>(produce, [&](const Slot& slot) { sink.write(slot.chunk); });
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::overflow) sink.abandon();
    throw;
  }
  sink.finish({});
}

}  // namespace sievekit::detail
