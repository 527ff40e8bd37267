#include "io/rows/number_rows.hpp"

#include <cassert>

#include "base/formatted.hpp"
#include "base/text.hpp"

namespace sievekit::detail {
namespace {

constexpr size_t kMaxNumberBytes = 20;
constexpr size_t kMaxWaitingBytes = 48 * kKiB;

// The most work that a kill can cost a search that finds no rows.
constexpr double kSecondsBetweenRecords = 2;

constexpr u64 kTenThousand = 10'000;

char* put_four_decimals(char* out, u64 ten_thousandths) {
  char* const point = put(out, ten_thousandths / kTenThousand);
  char* const end = put(point, kTenThousand + ten_thousandths % kTenThousand);  // the 1 keeps the leading zeros
  *point = '.';
  return end;
}

// No key has a digit, so a row's numbers are its runs of digits.
void visit_rows(std::string_view text, const RowStream::RowVisitor& visit) {
  for (const std::string_view row : split(text, '\n')) {
    std::vector<u64> numbers;
    const char* const end = row.data() + row.size();
    for (const char* at = row.data(); (at = std::find_if(at, end, is_digit)) != end;)
      at = std::from_chars(at, end, numbers.emplace_back()).ptr;
    if (!numbers.empty()) visit(numbers);
  }
}

}  // namespace

NumberRows::NumberRows(Format format, const std::vector<Column>& columns) : format_(format) {
  std::vector<std::string> names;
  std::string_view closing_quote;
  for (const auto [name, kind] : columns) {
    kinds_.push_back(kind);
    const bool is_first = names.empty();
    names.emplace_back(name);
    if (is_json(format)) {
      const std::string_view quote = kind == Kind::large ? "\"" : "";
      punctuation_.push_back(formatted("{}{}\"{}\":{}", closing_quote, is_first ? "{" : ",", name, quote));
      closing_quote = quote;
    } else {
      punctuation_.emplace_back(is_first ? "" : format == Format::csv ? "," : " ");
    }
  }
  punctuation_.push_back(is_json(format) ? formatted("{}}}\n", closing_quote) : "\n");
  for (const std::string& part : punctuation_) punctuation_bytes_ += part.size();
  if (format == Format::csv) header_ = joined(names, ",") + "\n";
}

// The estimate gives one column the digits of `largest`, and any other a few.
Layout NumberRows::layout(const std::string& job, u64 expected_rows, u64 largest) const {
  const u64 other_columns = punctuation_.size() - 2;
  const u64 row_bytes = punctuation_bytes_ + std::to_string(largest).size() + 3 * other_columns;
  return {format_, formatted("{} as {}", job, journal_name_of(format_)),
          saturating_mul(expected_rows, row_bytes), header_};
}

void NumberRows::append(Bytes& bytes, u64 index, std::initializer_list<u64> numbers) const {
  assert(numbers.size() >= kinds_.size());
  char* out = bytes.room(punctuation_bytes_ + (kinds_.size() + 1) * (kMaxNumberBytes + 1));
  if (format_ == Format::bfile) out = put(put(out, index), " ");
  for (size_t column = 0; column < kinds_.size(); ++column) {
    const u64 number = std::data(numbers)[column];
    out = put(out, punctuation_[column]);
    out = kinds_[column] == Kind::four_decimals ? put_four_decimals(out, number) : put(out, number);
  }
  bytes.keep(put(out, punctuation_.back()));
}

Format number_rows_format(const Output& output, std::string_view what) {
  return choose_format(output, {Format::text, Format::csv, Format::json, Format::jsonl}, what);
}

NumberRows gap_rows(const GapListing& listing, const Output& output) {
  const Format format = number_rows_format(output, "gaps");
  const NumberRows::Column gap{"gap", NumberRows::Kind::small};
  if (listing.kind == GapListing::Kind::histogram) return {format, {gap, {"count"}}};
  if (listing.with_merit) return {format, {gap, {"prime"}, {"merit", NumberRows::Kind::four_decimals}}};
  return {format, {gap, {"prime"}}};
}

u64 merit_of(const GapListing& listing, const Gap& gap) {
  if (!listing.with_merit) return 0;
  return static_cast<u64>(std::llrint(real(kTenThousand * gap.size) / std::log(real(gap.prime))));
}

RowStream::RowStream(const NumberRows& encoder, const Output& output, Layout layout,
                     const RowVisitor& on_kept_row)
    : encoder_(encoder) {
  if (on_kept_row)
    layout.on_resumed = [&](u64 /*first_row*/, std::string_view body) { visit_rows(body, on_kept_row); };
  sink_ = Sink::open(output, layout);
  if (sink_->at().started) covered_before_ = sink_->at().covered;
  rows_to_skip_ = sink_->at().rows;
}

void RowStream::add(u64 covered, std::initializer_list<u64> numbers) {
  ++waiting_rows_;
  encoder_.append(waiting_, sink_->at().rows + waiting_rows_, numbers);
  covered_ = covered;
  if (waiting_.size() >= kMaxWaitingBytes) write_chunk();
}

void RowStream::add_unless_kept(std::initializer_list<u64> numbers) {
  if (rows_to_skip_ == 0) return add(0, numbers);
  --rows_to_skip_;
}

void RowStream::flush() {
  if (waiting_rows_ != 0) write_chunk();
}

void RowStream::reach(u64 covered) {
  covered_ = covered;
  if (waiting_rows_ != 0 || since_chunk_.seconds() >= kSecondsBetweenRecords) write_chunk();
}

void RowStream::write_chunk() {
  sink_->write({view(waiting_), sink_->checksum_of(view(waiting_)), covered_, waiting_rows_});
  waiting_.clear();
  waiting_rows_ = 0;
  since_chunk_ = {};
}

void RowStream::finish() {
  flush();
  sink_->finish({});
}

}  // namespace sievekit::detail
