#include "chunks/ledger.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

Words numbers_in(Range range) {
  Words words(range.size());
  std::iota(words.begin(), words.end(), range.first);
  return words;
}

// A chunk's summary is its own numbers, given in uneven parts.
void add_numbers(Ledger& ledger, Range chunk) {
  ledger.add(chunk, [&](WordsVisitor keep) {
    const Partition parts(chunk, 7);
    for (u64 index = 0; index < parts.count(); ++index) keep(numbers_in(parts[index]));
  });
}

TEST(Ledger, ChunksComeBackInOrderAndUnclosedWordsArePassedOver) {
  const Scratch folder;
  const Range whole{10, 30'000};
  {
    Ledger ledger(whole, folder.path("saved"), "job", {.resume = true});
    add_numbers(ledger, {20'001, 30'000});
    add_numbers(ledger, {10, 12});
    const auto killed = [](WordsVisitor keep) {
      keep(Words(3 * Ledger::kMaxSliceWords));
      throw Error(ErrorKind::cancelled, "killed");
    };
    EXPECT_TRUE(fails(ErrorKind::cancelled, "killed", [&] { ledger.add({13, 20'000}, killed); }));
  }
  for (const bool is_finished : {false, true}) {
    Ledger ledger(whole, folder.path("saved"), "job", {.resume = true});
    EXPECT_EQ(ledger.unfinished(), (is_finished ? std::vector<Range>() : std::vector<Range>{{13, 20'000}}));
    if (!is_finished) add_numbers(ledger, {13, 20'000});
    Words found;
    ledger.read([&](std::span<const u64> slice) {
      EXPECT_LE(slice.size(), Ledger::kMaxSliceWords);
      found.insert(found.end(), slice.begin(), slice.end());
    });
    EXPECT_TRUE(found == numbers_in(whole));
  }
  EXPECT_TRUE(fails(ErrorKind::bad_data, "different job",
                    [&] { Ledger(whole, folder.path("saved"), "other", {.resume = true}); }));
}

}  // namespace
}  // namespace sievekit::test
