// The writer on its own, with running sums of 1, 2, 3, ... for rows.
#include "io/rows/row_writer.hpp"

#include <filesystem>
#include <thread>

#include "parallel/executor.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

constexpr u64 kRows = 200'000;
constexpr u64 kRowsBetweenPauses = 1000;

RowWriter open_sums(const Output& output, u64 max_rows = kMax64) {
  const RowFormat format(choose_form(output, {Format::csv, Format::npy}, "sums"),
                         {{"n", kRows}, {"sum", kMax64}});
  return {format, output, format.layout("sums", kRows, 1), max_rows};
}

// Stops as if it were killed after the row `last`. Returns the first row that it worked out.
u64 add_sums(const Output& output, u64 last) {
  RowWriter writer = open_sums(output);
  const SavedSummary saved = writer.take_summary().value_or(SavedSummary{0, 0, {0}});
  u64 sum = saved.words.at(0);
  for (u64 n = saved.covered + 1; n <= last; ++n) {
    sum += n;
    writer.add({n, sum});
    if (n % kRowsBetweenPauses == 0) writer.pause(n, [&] { return Words{sum, 1, 2, 3, 4, 5, 6}; });
  }
  if (last == kRows) writer.finish();
  return saved.covered + 1;
}

class Writer : public ::testing::TestWithParam<const char*> {
 protected:
  [[nodiscard]] std::string name() const { return std::string("out") + GetParam(); }
  [[nodiscard]] Output resumed() const { return {.path = folder.path(name()), .resume = true}; }

  [[nodiscard]] std::string unbroken() const {
    add_sums({.path = folder.path("whole-" + name())}, kRows);
    return folder.read("whole-" + name());
  }

  Scratch folder;
};

// A build may lack compression, which the tests of the command line cover.
INSTANTIATE_TEST_SUITE_P(Formats, Writer, ::testing::Values(".csv", ".json", ".npy"));

TEST_P(Writer, GoesOnFromItsLastSummary) {
  EXPECT_EQ(add_sums(resumed(), 50'500), 1U);
  EXPECT_EQ(add_sums(resumed(), 120'000), 50'001U);
  EXPECT_EQ(add_sums(resumed(), kRows), 120'001U);
  EXPECT_TRUE(folder.read(name()) == unbroken());
}

TEST(Batches, KeepTheirProgressWithoutRows) {
  const Scratch folder;
  const Options options;
  // Task i covers up to 100 i, and only the first and the last have a row. Returns the first task that it ran.
  const auto write = [&](const std::string& name, bool is_killed) {
    Job job(options);
    RowWriter writer = open_sums({.path = folder.path(name), .resume = true});
    const u64 first = ceil_div(writer.rest({0, 300}).first, 100);
    const Stage stage{.phases = {{"search", (is_killed ? 3 : 4) - first}}};
    writer.write(StageTasks{job, stage}, [&](const Task& task, RowWriter::Batch& batch) {
      const u64 number = first + task.index;
      if (is_killed && number == 2) std::this_thread::sleep_for(std::chrono::milliseconds(2100));
      batch.covered = 100 * number;
      batch.rows = number % 3 == 0 ? 1 : 0;
      if (batch.rows != 0) writer.format().append(batch.bytes, 1, std::array{WideSum(number), WideSum(number)});
    });
    if (!is_killed) writer.finish();
    return first;
  };
  for (const std::string name : {"rows.json", "rows.csv.gz"}) {
    try {
      write("whole-" + name, false);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();  // the build has no compression
    }
    write(name, true);
    EXPECT_EQ(write(name, false), 3U) << name;
    EXPECT_TRUE(folder.read(name) == folder.read("whole-" + name)) << name;
  }
}

TEST_P(Writer, TakesNoSummaryWhoseRowsAreLost) {
  add_sums(resumed(), 100'000);
  const std::string partial = folder.path(name() + ".partial");
  std::filesystem::resize_file(partial, std::filesystem::file_size(partial) / 2);
  const u64 first = add_sums(resumed(), kRows);
  EXPECT_TRUE(first > 40'000 && first < 60'000) << first;
  EXPECT_TRUE(folder.read(name()) == unbroken());
}

TEST_P(Writer, DropsASummaryThatWasCutShort) {
  add_sums(resumed(), 3000);
  const std::string journal = folder.path(name() + ".journal");
  std::filesystem::resize_file(journal, std::filesystem::file_size(journal) - 1);
  EXPECT_EQ(add_sums(resumed(), 5000), 2001U);
  EXPECT_EQ(add_sums(resumed(), kRows), 5001U);
  EXPECT_TRUE(folder.read(name()) == unbroken());
}

TEST_P(Writer, BatchesFromManyWorkersGiveTheSameBytes) {
  const Options options{.threads = 5};
  Job job(options);
  const Partition parts({1, kRows + 5000}, 777);
  const Stage stage = job.plan("a test", {"encode", parts.count()}, {}, kMaxThreads);
  RowWriter writer = open_sums(resumed(), kRows);
  writer.write(StageTasks{job, stage}, [&](const Task& task, RowWriter::Batch& batch) {
    const Range part = parts[task.index];
    EXPECT_EQ(writer.rows_before(task.number, [&] { return part.size(); }), part.first - 1);
    for (u64 n = part.first; n <= part.last; ++n)
      writer.format().append(batch.bytes, n, std::array{WideSum(n), WideSum(n * (n + 1) / 2)});
    batch.rows = part.size();
    batch.covered = part.last;
  });
  writer.finish();
  EXPECT_TRUE(folder.read(name()) == unbroken());
}

TEST(RowWriter, AValueThatCannotBeWrittenLeavesNothingToResume) {
  const Scratch folder;
  EXPECT_TRUE(fails(ErrorKind::overflow, "does not fit", [&] {
    RowWriter writer = open_sums({.path = folder.path("out.npy")});
    writer.add({u64{1}, u64{1}});
    writer.flush();
    writer.add({u64{2}, kMax128});
  }));
  EXPECT_TRUE(folder.names().empty());
}

}  // namespace
}  // namespace sievekit::test
