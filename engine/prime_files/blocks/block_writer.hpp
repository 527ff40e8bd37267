// Segments into a .primes file. Its blocks lie on a fixed grid, whatever the segments' edges: a worker encodes
// the blocks that its segment holds whole, and the writer joins the bits of any that two segments share.
#pragma once

#include <vector>

#include "io/output/sink.hpp"
#include "prime_files/blocks/block_format.hpp"

namespace sievekit::detail {

class BlockWriter {
 public:
  // What a worker makes of one segment.
  class Encoded {
   public:
    Sink::Write write;

   private:
    friend class BlockWriter;
    struct Fragment {
      Range range{1, 0};
      std::vector<u8> bits;
    };

    Fragment head_;
    Bytes payloads_;
    std::vector<blocks::Entry> entries_;  // counted from the first of these blocks
    Fragment tail_;
  };

  static Layout layout(Frame frame, Range range, const std::string& job);

  // The sink has that layout.
  BlockWriter(const Kernels& kernels, std::unique_ptr<Sink> sink, Frame frame, Range range);

  // The part of the range that is not yet in the file.
  [[nodiscard]] Range rest() const { return sink_->rest(range_); }

  // Any worker may call this.
  void encode(const Segment& segment, Encoded& encoded) const;

  // In order, with no numbers left out. It leaves encoded.write to be run, and returns true to go on.
  bool reserve(Encoded& encoded);
  [[nodiscard]] bool writes_later() const { return sink_->writes_later(); }
  void finish();
  [[nodiscard]] u64 primes() const { return sink_->at().rows; }
  void abandon() { sink_->abandon(); }

 private:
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

}  // namespace sievekit::detail
