// A chunk is journalled as its words, four to a record, and then a record that closes it. Words that a kill
// left unclosed stay in the file, and are passed over.
#include "cli/chunks/chunks.hpp"

#include "base/errors.hpp"
#include "io/output/journal.hpp"
#include "io/output/safe_file.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr u64 kWordsRecord = 0;
constexpr u64 kClosingRecord = 1;  // first, last, number of words
constexpr u64 kBeginRecord = 2;    // first
constexpr u64 kWordsPerRecord = 4;

}  // namespace

bool Chunks::keep_journal(const std::string& path, const std::string& job, bool resume, bool force) {
  journal_.emplace(path, path);
  const bool resumed = journal_->take_up(job, resume, force, path, path);
  resumed ? replay() : journal_->start(job);
  return resumed;
}

void Chunks::remove_journal() const {
  if (journal_) journal_->remove();
}

void Chunks::replay() {
  Words words;
  journal_->replay([&](const Journal::Record& record) {
    if (record[0] == kWordsRecord) {
      words.insert(words.end(), record.begin() + 1, record.end());
      return true;
    }
    if (record[0] == kBeginRecord) {
      begun_.insert(record[1]);
      return true;
    }
    const Range chunk{record[1], record[2]};
    const u64 count = record[3];
    const auto after = finished_.upper_bound(chunk.last);
    const bool overlaps = after != finished_.begin() && std::prev(after)->second.last >= chunk.first;
    if (chunk.empty() || !range_.contains(chunk.first) || !range_.contains(chunk.last) || overlaps ||
        count > words.size())
      fail(ErrorKind::bad_data, "{} contradicts itself; start over with --force", journal_->path());
    const auto own = std::span(words).last(round_up(count, kWordsPerRecord)).first(count);
    finished_[chunk.first] = {chunk.last, {own.begin(), own.end()}};
    words.clear();
    return true;
  });
}

void Chunks::begin(Range chunk) {
  if (journal_) journal_->append(Journal::Record{kBeginRecord, chunk.first});
}

void Chunks::add(Range chunk, Words words) {
  if (journal_) {
    std::vector<Journal::Record> records;
    for (size_t at = 0; at < words.size(); at += kWordsPerRecord) {
      records.push_back({kWordsRecord});
      std::copy_n(&words[at], std::min(kWordsPerRecord, words.size() - at), &records.back()[1]);
    }
    records.push_back({kClosingRecord, chunk.first, chunk.last, words.size()});
    journal_->append(records);
  }
  finished_[chunk.first] = {chunk.last, std::move(words)};
}

std::vector<const Words*> Chunks::results() const {
  std::vector<const Words*> in_order;
  for (const auto& [first, chunk] : finished_) in_order.push_back(&chunk.words);
  return in_order;
}

u64 Chunks::finished_size() const {
  u64 size = 0;
  for (const auto& [first, chunk] : finished_) size += Range{first, chunk.last}.size();
  return size;
}

std::vector<Range> Chunks::unfinished() const {
  std::vector<Range> parts;
  Range rest = range_;
  for (const auto& [first, chunk] : finished_) {
    if (first > rest.first) parts.push_back({rest.first, first - 1});
    rest = rest.above(chunk.last);
  }
  if (!rest.empty()) parts.push_back(rest);
  return parts;
}

}  // namespace sievekit::cli
