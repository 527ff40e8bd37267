#include "formats/blocks/block_writer.hpp"

namespace sievekit::detail {

Layout BlockWriter::layout(Range range, const std::string& job) {
  return {Format::primes,
          job,
          blocks::likely_max_bytes(range),
          std::string(blocks::kHeaderBytes, '\0'),
          true,
          blocks::payloads_at(range) - blocks::kHeaderBytes};
}

BlockWriter::BlockWriter(const Kernels& kernels, std::unique_ptr<Sink> sink, Range range)
    : kernels_(kernels), range_(range), sink_(std::move(sink)), shared_(blocks::kBitmapBytes) {}

void BlockWriter::encode(const Segment& segment, Encoded& encoded) const {
  encoded.head_.range = encoded.tail_.range = {1, 0};
  encoded.payloads_.clear();
  encoded.entries_.clear();
  u64 primes = 0;
  const u64 first_block = block_of(segment.range().first);
  for (u64 index = first_block; index <= block_of(segment.range().last); ++index) {
    const Range block = blocks::grid(range_)[index];
    const Range held = block & segment.range();
    const Segment part(held, &segment.bits()[held.first / 30 - segment.range().first / 30]);
    if (held.size() != block.size()) {
      Encoded::Fragment& fragment = index == first_block ? encoded.head_ : encoded.tail_;
      fragment = {held, {part.bits().begin(), part.bits().end()}};
      continue;
    }
    const size_t start = encoded.payloads_.size();
    blocks::encode_payload(kernels_, part, encoded.payloads_);
    primes += part.count(kernels_);
    encoded.entries_.push_back(
        {encoded.payloads_.size(), primes, checksum(view(encoded.payloads_).substr(start))});
    encoded.covered_ = block.last;
  }
  encoded.checksum_ = sink_->checksum_of(view(encoded.payloads_));
}

void BlockWriter::write(const Encoded& encoded) {
  join(encoded.head_);
  write_blocks(encoded);
  join(encoded.tail_);
}

void BlockWriter::join(const Encoded::Fragment& fragment) {
  if (fragment.range.empty()) return;
  const Range block = blocks::grid(range_)[block_of(fragment.range.first)];
  const u64 at = fragment.range.first / 30 - block.first / 30;
  for (size_t i = 0; i < fragment.bits.size(); ++i) shared_[at + i] |= fragment.bits[i];
  if (fragment.range.last != block.last) return;
  encode({block, shared_.data()}, joined_);
  write_blocks(joined_);
  std::ranges::fill(shared_, 0);
}

void BlockWriter::write_blocks(const Encoded& encoded) {
  if (encoded.entries_.empty()) return;
  const Checkpoint& at = sink_->at();
  u64 block = at.index_bytes / blocks::kEntryBytes;
  std::string index;
  for (const auto& [end, primes, sum] : encoded.entries_) {
    index += blocks::encode_entry({at.body_bytes + end, at.rows + primes, sum}, range_, block++);
  }
  sink_->write(
      {view(encoded.payloads_), encoded.checksum_, encoded.covered_, encoded.entries_.back().primes, index});
}

void BlockWriter::finish() {
  const Checkpoint& at = sink_->at();
  sink_->finish(blocks::encode_header({range_, at.rows, blocks::payloads_at(range_) + at.body_bytes}));
}

}  // namespace sievekit::detail
