#include "prime_files/blocks/block_writer.hpp"
#include "base/formatted.hpp"

namespace sievekit::detail::inline prime_files_layer {

Layout BlockWriter::layout(Form form, Frame frame, Range range, const std::string& job) {
  return {.form = form,
          .job = formatted("{} as {}", job, journal_name_of(form.format)),
          .estimate = blocks::likely_max_bytes(frame, range),
          .header = std::string(blocks::kHeaderBytes, '\0'),
          .late_header = true,
          .index_bytes = blocks::payloads_at(range) - blocks::kHeaderBytes};
}

BlockWriter::BlockWriter(const Kernels& kernels, std::unique_ptr<Sink> sink, Frame frame, Range range)
    : kernels_(kernels), frame_(frame), range_(range), sink_(std::move(sink)), shared_(blocks::kBitmapBytes) {}

void BlockWriter::encode(const Segment& segment, Encoded& encoded) const {
  encoded.head_.range = encoded.tail_.range = Range::none();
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
      fragment.range = held;
      fragment.bits.assign(part.bits().begin(), part.bits().end());
      continue;
    }
    const size_t start = encoded.payloads_.size();
    blocks::encode_payload(kernels_, frame_, part, encoded.payloads_);
    primes += part.count(kernels_);
    encoded.entries_.push_back(
        {encoded.payloads_.size(), primes, checksum(view(encoded.payloads_).substr(start))});
  }
}

void BlockWriter::reserve(Encoded& encoded) {
  join(encoded.head_);
  encoded.write = reserve_blocks(encoded);
  join(encoded.tail_);
}

void BlockWriter::join(const Encoded::Fragment& fragment) {
  if (fragment.range.empty()) return;
  const Range block = blocks::grid(range_)[block_of(fragment.range.first)];
  const u64 at = fragment.range.first / 30 - block.first / 30;
  for (size_t i = 0; i < fragment.bits.size(); ++i) shared_[at + i] |= fragment.bits[i];
  if (fragment.range.last != block.last) return;
  encode({block, shared_.data()}, joined_);
  reserve_blocks(joined_)();
  std::ranges::fill(shared_, 0);
}

// Each block is a chunk of its own, so that the checksum in its entry also serves the journal.
Sink::Write BlockWriter::reserve_blocks(const Encoded& encoded) {
  if (encoded.entries_.empty()) return {};
  const Checkpoint& at = sink_->at();
  u64 block = at.index_bytes / blocks::kEntryBytes;
  std::vector<std::string> entries;
  entries.reserve(encoded.entries_.size());  // the chunks point into them
  std::vector<Chunk> chunks;
  blocks::Entry before;
  for (const blocks::Entry& own : encoded.entries_) {
    entries.push_back(blocks::encode_entry({at.body_bytes + own.end, at.rows + own.primes, own.checksum},
                                           frame_.numbers(range_), block));
    chunks.push_back({view(encoded.payloads_).substr(before.end, own.end - before.end), own.checksum,
                      blocks::grid(range_)[block++].last, own.primes - before.primes, entries.back()});
    before = own;
  }
  return sink_->reserve(chunks);
}

void BlockWriter::finish() {
  const Checkpoint& at = sink_->at();
  sink_->finish(
      blocks::encode_header({frame_.numbers(range_), at.rows, blocks::payloads_at(range_) + at.body_bytes}));
}

}  // namespace sievekit::detail::inline prime_files_layer
