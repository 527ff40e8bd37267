// A chunk is journalled as its words, four to a record, and then a record that closes it. Words that a kill
// left unclosed stay in the file, and are passed over.
#include "chunks/ledger.hpp"

#include "base/errors.hpp"

namespace sievekit::detail::inline chunks_layer {
namespace {

constexpr u64 kWordsRecord = 0;
constexpr u64 kClosingRecord = 1;  // first, last, number of words
constexpr u64 kBeginRecord = 2;    // first
constexpr u64 kWordsPerRecord = 4;

}  // namespace

Ledger::Ledger(Range range, const std::string& path, const std::string& job, const Earlier& earlier)
    : range_(range), has_name_(!path.empty()), journal_(has_name_ ? Journal(path, path) : Journal()) {
  const auto heading_of = [](const std::string& name) { return "mpi " + name; };  // also for a checkpoint
  has_former_name_ =
      earlier.resume && !earlier.former_job.empty() && journal_.job() == heading_of(earlier.former_job);
  const std::string heading = heading_of(has_former_name_ ? earlier.former_job : job);
  const bool is_taken_up = journal_.take_up(heading, earlier.resume, earlier.force, path, path);
  if (is_taken_up) {
    replay();
  } else {
    journal_.start(heading);
  }
}

void Ledger::remove_journal() const {
  if (has_name_) journal_.remove();
}

void Ledger::replay() {
  u64 records = 0;
  u64 unclosed = 0;  // the records of words just before this one
  journal_.replay([&](const Journal::Record& record) {
    const u64 number = records++;
    const u64 words_before = kWordsPerRecord * unclosed;
    unclosed = record[0] == kWordsRecord ? unclosed + 1 : 0;
    if (record[0] == kBeginRecord) begun_.insert(record[1]);
    if (record[0] == kWordsRecord || record[0] == kBeginRecord) return true;

    const Range chunk{record[1], record[2]};
    const u64 words = record[3];
    const auto after = finished_.upper_bound(chunk.last);
    const bool overlaps = after != finished_.begin() && std::prev(after)->second.last >= chunk.first;
    if (chunk.empty() || (chunk & range_) != chunk || overlaps || words > words_before)
      fail(ErrorKind::bad_data, "{} contradicts itself; remove it to start over", journal_.path());
    finished_[chunk.first] = {chunk.last, number - ceil_div(words, kWordsPerRecord), words};
    return true;
  });
}

void Ledger::begin(Range chunk) { journal_.append(Journal::Record{kBeginRecord, chunk.first}); }

void Ledger::add(Range chunk, FunctionRef<void(WordsVisitor keep)> summarise) {
  Finished finished{chunk.last, journal_.size(), 0};
  std::vector<Journal::Record> records;
  const auto keep = [&](u64 word) {
    const u64 place = finished.words++ % kWordsPerRecord;
    if (place == 0 && records.size() * kWordsPerRecord == kMaxSliceWords) {
      journal_.append(records);
      records.clear();
    }
    if (place == 0) records.push_back({kWordsRecord});
    records.back()[1 + place] = word;
  };
  summarise([&](std::span<const u64> words) { std::ranges::for_each(words, keep); });
  records.push_back({kClosingRecord, chunk.first, chunk.last, finished.words});
  journal_.append(records);
  finished_[chunk.first] = finished;
}

void Ledger::read(WordsVisitor visit) const {
  Words slice;
  for (const auto& [first, chunk] : finished_) {
    u64 missing = chunk.words;
    journal_.read(chunk.first_record, ceil_div(missing, kWordsPerRecord), [&](const Journal::Record& record) {
      const auto words = std::span(record).subspan(1, std::min(missing, kWordsPerRecord));
      slice.insert(slice.end(), words.begin(), words.end());
      missing -= words.size();
      if (missing != 0 && slice.size() < kMaxSliceWords) return;
      visit(slice);
      slice.clear();
    });
  }
}

u64 Ledger::finished_size() const {
  u64 size = 0;
  for (const auto& [first, chunk] : finished_) size += Range{first, chunk.last}.size();
  return size;
}

std::vector<Range> Ledger::unfinished() const {
  std::vector<Range> parts;
  Range rest = range_;
  for (const auto& [first, chunk] : finished_) {
    if (first > rest.first) parts.push_back({rest.first, first - 1});
    rest = rest.above(chunk.last);
  }
  if (!rest.empty()) parts.push_back(rest);
  return parts;
}

}  // namespace sievekit::detail::inline chunks_layer
