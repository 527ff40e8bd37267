// The jobs whose chunks add up.
#include "base/text.hpp"
#include "cli/chunks/jobs.hpp"
#include "cli/commands/commands.hpp"
#include "io/rows/number_rows.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// Chunks share out a range, so they visit its numbers even where a formula would be cheaper.
Options with_sieve(Options options) {
  if (options.algorithm == Options().algorithm) options.algorithm = "sieve";
  const auto is_chosen = [&](const Algorithm& formula) { return formula.name == options.algorithm; };
  if (std::ranges::any_of(formula_algorithms(), is_chosen))
    reject("the {} algorithm cannot be cut into chunks, for ranks or for a checkpoint; choose a sieve",
           options.algorithm);
  return options;
}

// A sum is three words, lowest first.
Words words_of(std::span<const WideSum> sums) {
  Words words;
  for (const WideSum& sum : sums)
    words.insert(words.end(),
                 {static_cast<u64>(sum.low), static_cast<u64>(sum.low >> 64), static_cast<u64>(sum.high)});
  return words;
}

// A journal of version 1.1 has one signed sum of two words.
std::vector<WideSum> totals_of(const std::vector<const Words*>& results, size_t columns) {
  std::vector<WideSum> totals(columns);
  for (const Words* words : results) {
    for (size_t column = 0; column < columns; ++column) {
      const u128 low = u128{words->at(3 * column + 1)} << 64 | words->at(3 * column);
      totals[column] += words->size() == 2 ? WideSum(static_cast<i128>(low))
                                           : WideSum(low, static_cast<i64>(words->at(3 * column + 2)));
    }
  }
  return totals;
}

// A job about the matches in the call's range, without its work.
ChunkedJob over_matches(const std::string& name, const wide::Listing& whole) {
  const WideRange numbers{whole.start, whole.stop};
  const Frame frame = Frame::of(numbers);
  return {formatted("{} {}", name, frame.describe(numbers)),
          frame.offsets(numbers),
          sieve_widths(numbers),
          {},
          {},
          {},
          {}};
}

// A match belongs to the chunk that has its first member.
WideRange numbers_of(Range chunk, const wide::Listing& whole) {
  const WideRange firsts = Frame::of({whole.start, whole.stop}).numbers(chunk);
  return firsts.empty()
             ? firsts
             : WideRange{firsts.first,
                         std::min(whole.stop, wide_saturating_add(firsts.last, whole.pattern.span()))};
}

template <class Result>
ChunkedJob total_in_chunks(const Call& call, const char* key, const std::string& name,
                           Planned<Result> (*plan_total)(const Pattern&, checked::WideWhole, checked::WideLimit,
                                                         const Options&)) {
  const wide::Listing whole = listing_of(call);
  const auto plan_part = [whole, plan_total](Range chunk, const Options& options) {
    const WideRange numbers = numbers_of(chunk, whole);
    return plan_total(whole.pattern, numbers.first, numbers.last, with_sieve(options));
  };
  ChunkedJob job = over_matches(name, whole);
  job.plan = [plan_part](Range chunk, const Options& options) { return plan_part(chunk, options).plan(); };
  job.run = [plan_part](Range chunk, const Options& options) {
    return words_of(std::array{WideSum(plan_part(chunk, options).run())});
  };
  job.check = [&call](const Chunks& /*so_far*/) { try_report(call); };
  job.report = [&call, key](const auto& results) {
    answer(call, key, [&] { return totals_of(results, 1)[0]; });
  };
  return job;
}

void report_classes(const Call& call, const std::vector<const Words*>& results) {
  std::map<u64, u64> counts;
  for (const Words* words : results) {
    for (size_t i = 0; i + 1 < words->size(); i += 2) counts[(*words)[i]] += (*words)[i + 1];
  }
  Report report(call, Results::rows, kRowFormats);
  const NumberRows encoder(report.format(), {{"residue"}, {"count"}});
  report.write(encoder.header() + encoder.late_header(counts.size()));
  for (const auto& [residue, count] : counts) report.row(encoder, {residue, count});
  report.finish();
}

// A chunk's words are pairs of a residue and a count.
ChunkedJob classes_in_chunks(const Call& call) {
  const wide::Listing whole = listing_of(call, true);
  const u64 modulus = call.number("--mod").value_or(1);
  ChunkedJob job = over_matches(formatted("count{} by {}", describe_pattern(whole.pattern), modulus), whole);
  job.plan = [whole, modulus](Range chunk, const Options& options) {
    const WideRange numbers = numbers_of(chunk, whole);
    return wide::plan_write_counts_by_residue(whole.pattern, numbers.first, numbers.last, modulus, {}, options)
        .plan();
  };
  job.run = [whole, modulus](Range chunk, const Options& options) {
    const WideRange numbers = numbers_of(chunk, whole);
    Words words;
    const auto keep = [&](u64 residue, u64 count) { words.insert(words.end(), {residue, count}); };
    wide::count_by_residue(whole.pattern, numbers.first, numbers.last, modulus, keep, options);
    return words;
  };
  job.check = [&call](const Chunks& /*so_far*/) { try_report(call, kRowFormats); };
  job.report = [&call](const auto& results) { report_classes(call, results); };
  return job;
}

}  // namespace

ChunkedJob count_in_chunks(const Call& call) {
  if (wants_all_classes(call)) return classes_in_chunks(call);
  return total_in_chunks(call, "count", "count" + describe_pattern(pattern_of(call)), wide::plan_count_matches);
}

ChunkedJob sum_in_chunks(const Call& call) {
  const std::string name = call.has("--mod") ? "sum" + describe_pattern(pattern_of(call)) : "sum";
  return total_in_chunks(call, "sum", name, wide::plan_sum_matches);
}

ChunkedJob table_sums_in_chunks(const Call& call) {
  const std::vector<Function> functions = functions_of(call);
  const Range range = table_range_of(call);
  // As sieve_widths, for numbers that take some fifty times as long.
  const Range widths{std::clamp(isqrt(range.last), u64{1} << 24, u64{1} << 29), kMax64};
  return {formatted("table {} {} {}", call.operands(1, 3)[0], range.first, range.last),
          range,
          widths,
          [functions](Range chunk, const Options& options) {
            return plan_table_sums(functions, chunk, with_sieve(options));
          },
          [functions](Range chunk, const Options& options) {
            return words_of(table_sums(functions, chunk, with_sieve(options)));
          },
          [&call](const Chunks& /*so_far*/) { try_report(call); },
          [&call, columns = functions.size()](const auto& results) {
            Report report(call);
            report_table_sums(call, report, totals_of(results, columns));
            report.finish();
          }};
}

// Several functions take a running total that has one mark, at the end.
Plan plan_table_sums(const std::vector<Function>& functions, Range range, const Options& options) {
  if (functions.size() == 1) return plan_sum_table(functions[0], range.first, range.last, options).plan();
  return plan_write_running_totals({functions, range.first, range.last, kMax64}, {}, options).plan();
}

std::vector<WideSum> table_sums(const std::vector<Function>& functions, Range range, const Options& options) {
  if (functions.size() == 1) return {sum_table(functions[0], range.first, range.last, options)};
  std::vector<WideSum> sums(functions.size());
  const auto keep = [&](u64 /*x*/, std::span<const i128> found) { sums.assign(found.begin(), found.end()); };
  for_each_running_total({functions, range.first, range.last, kMax64}, keep, options);
  return sums;
}

void report_table_sums(const Call& call, Report& report, std::span<const WideSum> sums) {
  if (sums.size() == 1) return report_number(report, "sum", sums[0]);
  std::vector<std::string> texts;
  Json json;
  for (const std::string_view name : split(call.operands(1, 3)[0], ',')) {
    texts.push_back(to_string(sums[texts.size()]));
    json[std::string(name)] = texts.back();
  }
  report.line(joined(texts, " "), [&] { return json; });
}

}  // namespace sievekit::cli
