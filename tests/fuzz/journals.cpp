// The journals of a file and of an MPI job: as raw bytes, or as any records under right checksums.
#include <filesystem>

#include "chunks/ledger.hpp"
#include "fuzz/fuzz.hpp"
#include "sievekit/files.hpp"

namespace sievekit::fuzz {
namespace {

void write_records(const std::string& name, const std::string& job, std::string_view input, size_t word_bytes) {
  Journal journal(file_of(name, ""), name);
  journal.start(job);
  while (!input.empty()) {
    Journal::Record record{};
    for (u64& word : record) word = take(input, word_bytes);
    // A forged checksum could vouch for anything. This one is right for the record of 2 and 3.
    if (record == Journal::Record{3, 2, 4, 0, 0}) record.back() = checksum("", checksum("2\n3\n"));
    if (word_bytes == 8) record.back() %= 256;
    journal.append(record);
  }
}

void resume_file(u64 kind, std::string_view input) {
  const std::string path = path_of("resumed.txt");
  std::filesystem::remove(path);
  file_of("resumed.txt.partial", "2\n3\n5\n7\n");
  if (kind == 0) {
    file_of("resumed.txt.journal", input);
  } else {
    write_records("resumed.txt.journal", "list 0 30 pattern 0 residue 0 mod 1 as text", input,
                  kind == 1 ? 1 : 8);
  }
  try {
    write_primes({0, 30}, {.path = path, .resume = true}, {.threads = 1});
  } catch (const Error&) {
    return require(kind == 0);
  }
  require(PrimeFile(path).primes(0, 30) == primes(0, 30));
}

void resume_chunks(std::string_view input) {
  write_records("chunks", "mpi job", input, 1);
  const Ledger ledger({10, 200}, path_of("chunks"), "job", {.resume = true});
  ledger.read([](std::span<const u64> words) { require(!words.empty()); });
  u64 covered = ledger.finished_size();
  for (const Range part : ledger.unfinished()) covered += part.size();
  require(covered == 191);
}

}  // namespace

void journals(std::string_view input) {
  const u64 kind = take(input, 1) % 4;
  kind == 3 ? resume_chunks(input) : resume_file(kind, input);
}

}  // namespace sievekit::fuzz
