// Segments into a .primes file. Its blocks lie on a fixed grid, whatever the segments' edges: a worker encodes
// the blocks that its segment holds whole, and the writer joins the bits of any that two segments share.
#pragma once

#include <vector>

#include "io/output/sink.hpp"
#include "prime_files/blocks/block_format.hpp"

namespace sievekit::detail::inline prime_files_layer {

class BlockWriter {
 public:
  // What a worker makes of one segment.
  class Encoded {
   public:
    Sink::Write write;

   private:
    friend class BlockWriter;
    struct Fragment {
      Range range = Range::none();
      std::vector<u8> bits;
    };

    Fragment head_;
    Bytes payloads_;
    std::vector<blocks::Entry> entries_;  // counted from the first of these blocks
    Fragment tail_;
  };

  // `job` is without its format.
  static Layout layout(Form form, Frame frame, Range range, const std::string& job);

  // The sink has that layout.
  BlockWriter(const Kernels& kernels, std::unique_ptr<Sink> sink, Frame frame, Range range);

  [[nodiscard]] const Checkpoint& at() const { return sink_->at(); }
  [[nodiscard]] Range rest(Range range) const { return sink_->rest(range); }

  // As RowWriter::write. The tasks leave no numbers out, and each calls `encode` for its Slot, which is an
  // Encoded. A slot with a pass() throws there, in order, what its task has found wrong.
  template <class Slot, class Tasks, class Produce>
  void write(Tasks&& tasks, const Produce& produce) {
    const auto consume = [&](Slot& slot) {
      if constexpr (requires { slot.pass(); }) static_cast<void>(slot.pass());
      reserve(slot);
      return true;
    };
    sink_->abandon_if_hopeless([&] { tasks.template in_order<Slot>(produce, consume, sink_->writes_later()); });
  }

  // Any worker may call this.
  void encode(const Segment& segment, Encoded& encoded) const;

  void finish();
  void abandon() { sink_->abandon(); }

 private:
  void reserve(Encoded& encoded);  // it leaves encoded.write to be run
  void join(const Encoded::Fragment& fragment);
  [[nodiscard]] Sink::Write reserve_blocks(const Encoded& encoded);
  [[nodiscard]] u64 block_of(u64 n) const { return (n - round_down(range_.first, 30)) / blocks::kWidth; }

  const Kernels& kernels_;
  Frame frame_;
  Range range_;
  std::unique_ptr<Sink> sink_;
  std::vector<u8> shared_;  // the block that is being joined
  Encoded joined_;
};

}  // namespace sievekit::detail::inline prime_files_layer
