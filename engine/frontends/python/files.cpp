
#include <algorithm>
#include "io/output/sink.hpp"
#include "python/bridge.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::python {

namespace {

using File = wide::PrimeFile;
using Ends = std::optional<std::pair<uint128, uint128>>;

Planned<void> plan_write_part(uint128 start, uint128 stop, const Pattern& pattern,
                              const std::vector<std::pair<u64, u64>>& shards, const Output& output,
                              const Options& options) {
  wide::Listing listing{start, stop, pattern};
  for (const auto& [index, count] : shards) listing = wide::shard(listing, index, count);
  return wide::plan_write_primes(listing, output, options);
}

void merge_paths(const std::vector<nb::bytes>& paths, const Pattern& pattern, const Ends& ends,
                 const Output& output, const Options& options) {
  std::vector<std::string> names(paths.size());
  std::ranges::transform(paths, names.begin(), string_of);
  const Input input{.pattern = pattern};
  unlocked([&] {
    ends ? File::merge(names, input, ends->first, ends->second, output, options)
         : File::merge(names, input, output, options);
  });
}

void merge_files(const std::vector<File>& files, const Ends& ends, const Output& output,
                 const Options& options) {
  ends ? File::merge(files, ends->first, ends->second, output, options) : File::merge(files, output, options);
}

// It works on a copy, since other threads may be reading the original.
File extended(File file, uint128 stop, const Options& options) {
  file.extend(stop, options);
  return file;
}

// For members below 2^64.
auto stored_primes(const File& file, uint128 start, uint128 stop, size_t members, const Options& options) {
  const u64 size = members * unlocked([&] { return file.count(start, stop, options); });
  require_memory(detail::saturating_mul(size, sizeof(u64)), "the primes of this range");
  std::vector<u64> found;
  found.reserve(size);
  const auto keep = [&](uint128 origin, std::span<const u64> offsets) {
    for (const u64 offset : offsets) found.push_back(static_cast<u64>(origin) + offset);
  };
  unlocked([&] { file.for_each_block(start, stop, keep, options); });
  return adopt(std::move(found));
}

// An output for bytes that another library encodes. It cannot be resumed.
class ForeignFile {
 public:
  explicit ForeignFile(const Output& output)
      : sink_(detail::Sink::open(output,
                                 {.form = {detail::Format::raw64}, .job = "Parquet", .resumable = false})) {}

  void write(const nb::bytes& bytes) {
    if (!sink_) throw nb::value_error("the file is closed");  // a writer that has failed may try once more
    const std::string_view body(bytes.c_str(), bytes.size());
    unlocked([&] { sink_->write({body, sink_->checksum_of(body), 0, 0}); });
  }

  void finish() { std::exchange(sink_, nullptr)->finish({}); }
  void abandon() { std::exchange(sink_, nullptr)->abandon(); }

 private:
  std::unique_ptr<detail::Sink> sink_;
};

}  // namespace

void bind_files(nb::module_& module) {
  nb::class_<ForeignFile>(module, "ForeignFile")
      .def(nb::init<const Output&>())
      .def("write", &ForeignFile::write)
      .def("finish", &ForeignFile::finish, kUnlocked)
      .def("abandon", &ForeignFile::abandon, kUnlocked);
  bind_planner(module, "plan_write_primes", plan_write_part);
  module.def("merge_paths", merge_paths, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("merge", merge_files, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), kUnlocked);

  nb::class_<File>(module, "PrimeFile")
      .def("__init__",
           [](File* place, const nb::bytes& path, const std::string& format, const std::string& column,
              const Pattern& pattern, const Options& options) {
             unlocked([&, name = string_of(path)] {
               new (place) File(name, {format, column, pattern}, options);
             });
           })
      .def("is_prime", &File::is_prime, kUnlocked)
      .def("next_prime", &File::next_prime, kUnlocked)
      .def("prev_prime", &File::prev_prime, kUnlocked)
      .def("write", &File::write, kUnlocked)
      .def("check", &File::check, kUnlocked)
      .def("extended", extended, kUnlocked)
      .def("info",
           [](const File& file) {
             const wide::FileInfo& info = file.info();
             return std::tuple(info.format, info.count, info.start, info.stop, info.lines_passed_over);
           })
      .def("count", &File::count, kUnlocked)
      .def("nth", &File::nth, kUnlocked)
      .def("verify", &File::verify, kUnlocked)
      .def("primes", stored_primes)
      .def("wide_primes", [](const File& file, uint128 start, uint128 stop, const Options& options) {
        return adopt_words(unlocked([&] { return file.primes(start, stop, options); }));
      });
}

}  // namespace sievekit::python
