// Files of primes. No fuzzer can guess a checksum, so some inputs say only what goes under one.
#include "sievekit/files.hpp"

#include "fuzz/fuzz.hpp"
#include "prime_files/blocks/block_format.hpp"

namespace sievekit::fuzz {
namespace {

// Queries must survive any file, and agree with each other on one that passes its check.
void query(const std::string& path, const std::string& format, const std::string& column = "") {
  const PrimeFile file = PrimeFile(path, {format, column});
  const FileInfo& info = file.info();
  if (info.count == 0) return file.check();
  const u64 middle = file.nth(info.count / 2 + 1);
  const u64 up_to_middle = file.count(info.first, middle);
  file.check();
  const std::vector<u64> all = file.primes(info.start, info.stop);
  require(all.size() == info.count && all.front() == info.first && all.back() == info.last);
  require(std::ranges::adjacent_find(all, std::greater_equal{}) == all.end());
  require(all[info.count / 2] == middle && up_to_middle == info.count / 2 + 1);
}

std::string sealed_blocks(std::string_view input) {
  using namespace detail::blocks;
  const u64 first = take(input, 8);
  const Range range = Range::starting(first, take(input, 3) + 1);
  std::string index;
  std::string body;
  Entry entry;
  for (u64 block = 0; block < grid(range).count(); ++block) {
    entry.primes += take(input, 1);
    const u64 lie = take(input, 1) == 255 ? take(input, 8) : 0;
    const u64 size = take(input, 1);
    const std::string_view payload = input.substr(0, size);
    input.remove_prefix(payload.size());
    body += payload;
    entry = {body.size() + lie, entry.primes, checksum(payload)};
    index += encode_entry(entry, range, block);
  }
  return encode_header({range, entry.primes, payloads_at(range) + body.size()}) + index + body;
}

// The first byte says what is asked of the reader.
void query_list(std::string_view input, const char* format) {
  constexpr std::array kColumns{"", "2", "p"};
  const u64 choice = take(input, 1) % (kColumns.size() + 1);
  const std::string path = file_of("list", input);
  if (choice < kColumns.size()) return query(path, format, kColumns.at(choice));
  const PrimeFile twins = PrimeFile(path, {format, "", Pattern::tuplet(2)});
  twins.check();
  require(twins.primes(twins.info().start, twins.info().stop).size() == 2 * twins.info().count);
}

}  // namespace

void plain_lists(std::string_view input) { query_list(input, ""); }
void table_lists(std::string_view input) { query_list(input, "csv"); }
void json_lists(std::string_view input) { query_list(input, "json"); }

void named_lists(std::string_view input) {
  constexpr std::array kFormats{"text", "bfile", "u32", "u64"};
  const u64 choice = take(input, 1);
  query_list(input, kFormats.at(choice % kFormats.size()));
}

void npy(std::string_view input) { query(file_of("list.npy", input), "npy"); }

void blocks(std::string_view input) {
  query(file_of("list.primes", input.starts_with('\x89') ? std::string(input) : sealed_blocks(input)),
        "primes");
}

}  // namespace sievekit::fuzz
