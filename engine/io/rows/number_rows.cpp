#include "io/rows/number_rows.hpp"

#include <cassert>

#include "base/errors.hpp"
#include "base/formatted.hpp"
#include "base/text.hpp"
#include "base/word_at.hpp"
#include "io/rows/npy.hpp"

namespace sievekit::detail {
namespace {

constexpr size_t kMaxNumberBytes = 60;  // of a WideSum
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

char* put_sum(char* out, const WideSum& number) {
  if (number.high == 0) return put(out, number.low);
  if (number.high == -1 && number.low != 0) return put(put(out, "-"), 0 - number.low);
  return put(out, to_string(number));
}

}  // namespace

NumberRows::NumberRows(Format format, const std::vector<Column>& columns, bool is_signed)
    : format_(format), is_signed_(is_signed) {
  std::vector<std::string> names;
  std::string_view closing_quote;
  for (const auto& [name, kind] : columns) {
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
Layout NumberRows::layout(const std::string& job, u64 expected_rows, u128 largest) const {
  const u64 other_columns = kinds_.size() - 1;
  const u64 row_bytes = format_ == Format::npy
                            ? sizeof(u64) * kinds_.size()
                            : punctuation_bytes_ + to_string(largest).size() + 3 * other_columns;
  Layout layout{format_, formatted("{} as {}", job, journal_name_of(format_)),
                saturating_mul(expected_rows, row_bytes), header_};
  if (format_ != Format::npy) return layout;
  refuse_if_too_large(format_, largest);
  layout.header.resize(kNpyHeaderBytes);
  layout.late_header = true;
  return layout;
}

std::string NumberRows::late_header(u64 rows) const {
  return format_ == Format::npy
             ? npy_header(is_signed_ ? npy_type<i64>() : npy_type<u64>(), rows, kinds_.size())
             : "";
}

char* NumberRows::put_word(char* out, const WideSum& number) const {
  const auto word = static_cast<u64>(number.low);
  if (number != (is_signed_ ? WideSum(i128{static_cast<i64>(word)}) : WideSum(word)))
    fail(ErrorKind::overflow, "{} does not fit a .npy array of {}int64; choose csv or text", to_string(number),
         is_signed_ ? "" : "u");
  std::memcpy(out, &word, sizeof word);
  return out + sizeof word;
}

// No key has a digit, so a row's numbers are its runs of digits.
void NumberRows::read_back(std::string_view rows, const RowVisitor& visit) const {
  std::vector<std::optional<u128>> numbers;
  for (; !rows.empty(); numbers.clear()) {
    if (format_ == Format::npy) {
      for (; numbers.size() < kinds_.size(); rows.remove_prefix(sizeof(u64))) {
        const u64 word = word_at(rows.data());
        numbers.emplace_back(is_signed_ ? static_cast<u128>(static_cast<i64>(word)) : word);
      }
    } else {
      std::string_view row = rows.substr(0, rows.find('\n'));
      rows.remove_prefix(std::min(row.size() + 1, rows.size()));
      for (size_t start = 0; (start = row.find_first_of("0123456789")) != std::string_view::npos;) {
        const bool is_negative = start != 0 && row[start - 1] == '-';
        row.remove_prefix(start);
        const std::optional<u128> size = take_whole_number(row);
        numbers.push_back(size && is_negative ? 0 - *size : size);
      }
    }
    if (!numbers.empty()) visit(numbers);
  }
}

void NumberRows::append(Bytes& bytes, u64 index, std::span<const WideSum> numbers) const {
  assert(numbers.size() >= kinds_.size());
  char* out = bytes.room(punctuation_bytes_ + (kinds_.size() + 1) * (kMaxNumberBytes + 1));
  if (format_ == Format::npy) {
    for (const WideSum& number : numbers.first(kinds_.size())) out = put_word(out, number);
    return bytes.keep(out);
  }
  if (format_ == Format::bfile && kinds_.size() == 1) out = put(put(out, index), " ");
  for (size_t column = 0; column < kinds_.size(); ++column) {
    const WideSum& number = numbers[column];
    out = put(out, punctuation_[column]);
    out = kinds_[column] == Kind::four_decimals ? put_four_decimals(out, static_cast<u64>(number.low))
                                                : put_sum(out, number);
  }
  bytes.keep(put(out, punctuation_.back()));
}

Format number_rows_format(const Output& output, std::string_view what) {
  return choose_format(output, {Format::text, Format::csv, Format::json, Format::jsonl, Format::npy}, what);
}

Format running_totals_format(const Output& output, size_t columns) {
  using enum Format;
  if (columns > 2) return number_rows_format(output, "several running totals");
  return choose_format(output, {text, csv, json, jsonl, bfile, npy}, "running totals");
}

NumberRows gap_rows(const BasicGapListing<u128>& listing, const Output& output) {
  const Format format = number_rows_format(output, "gaps");
  const NumberRows::Column gap{"gap", NumberRows::Kind::small};
  if (listing.kind == GapKind::histogram) return {format, {gap, {"count"}}};
  if (listing.with_merit && format == Format::npy)
    reject("a .npy array of gaps holds integers, so it has no merits; choose csv");
  if (listing.with_merit) return {format, {gap, {"prime"}, {"merit", NumberRows::Kind::four_decimals}}};
  return {format, {gap, {"prime"}}};
}

u64 merit_of(const BasicGapListing<u128>& listing, const BasicGap<u128>& gap) {
  if (!listing.with_merit) return 0;
  return static_cast<u64>(
      std::llrint(real(kTenThousand * gap.size) / std::log(static_cast<double>(gap.prime))));
}

RowStream::RowStream(const NumberRows& encoder, const Output& output, Layout layout,
                     const NumberRows::RowVisitor& on_kept_row)
    : encoder_(encoder) {
  if (on_kept_row)
    layout.on_resumed = [&](u64 /*first_row*/, std::string_view body) { encoder.read_back(body, on_kept_row); };
  sink_ = Sink::open(output, layout);
  if (sink_->at().started) covered_before_ = sink_->at().covered;
  rows_to_skip_ = sink_->at().rows;
}

void RowStream::add(std::span<const WideSum> numbers) {
  try {
    encoder_.append(waiting_, sink_->at().rows + ++waiting_rows_, numbers);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::overflow) sink_->abandon();  // it could never be finished
    throw;
  }
}

void RowStream::cover(u64 covered) {
  covered_ = covered;
  if (waiting_.size() >= kMaxWaitingBytes) write_chunk();
}

void RowStream::add_unless_kept(std::initializer_list<WideSum> numbers) {
  if (rows_to_skip_ != 0) {
    --rows_to_skip_;
    return;
  }
  add(numbers);
  cover(0);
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
  sink_->finish(encoder_.late_header(sink_->at().rows));
}

}  // namespace sievekit::detail
