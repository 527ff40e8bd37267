#include "sievekit/files.hpp"

#include <algorithm>
#include "python/bridge.hpp"

namespace sievekit::python {

namespace {

Planned<void> plan_write_part(u64 start, u64 stop, const Pattern& pattern, std::pair<u64, u64> part,
                              const Output& output, const Options& options) {
  return plan_write_primes(shard({start, stop, pattern}, part.first, part.second), output, options);
}

void merge_paths(const std::vector<nb::bytes>& paths, const Pattern& pattern, const Output& output,
                 const Options& options) {
  std::vector<std::string> names(paths.size());
  std::ranges::transform(paths, names.begin(), string_of);
  unlocked([&] { PrimeFile::merge(names, {.pattern = pattern}, output, options); });
}

// It works on a copy, since other threads may be reading the original.
PrimeFile extended(PrimeFile file, u64 stop, const Options& options) {
  file.extend(stop, options);
  return file;
}

}  // namespace

void bind_files(nb::module_& module) {
  bind_planner(module, "plan_write_primes", plan_write_part);
  module.def("merge_paths", merge_paths);
  module.def(
      "merge",
      [](const std::vector<PrimeFile>& files, const Output& output, const Options& options) {
        PrimeFile::merge(files, output, options);
      },
      kUnlocked);

  nb::class_<PrimeFile>(module, "PrimeFile")
      .def("__init__",
           [](PrimeFile* place, const nb::bytes& path, const std::string& format, const std::string& column,
              const Pattern& pattern, const Options& options) {
             unlocked([&, name = string_of(path)] {
               new (place) PrimeFile(name, {format, column, pattern}, options);
             });
           })
      .def("is_prime", &PrimeFile::is_prime, kUnlocked)
      .def("next_prime", &PrimeFile::next_prime, kUnlocked)
      .def("prev_prime", &PrimeFile::prev_prime, kUnlocked)
      .def("write", &PrimeFile::write, kUnlocked)
      .def("check", &PrimeFile::check, kUnlocked)
      .def("extended", extended, kUnlocked)
      .def("info",
           [](const PrimeFile& file) {
             const FileInfo& info = file.info();
             return std::tuple(info.format, info.count, info.start, info.stop, info.lines_passed_over);
           })
      .def("count", &PrimeFile::count, kUnlocked)
      .def("nth", &PrimeFile::nth, kUnlocked)
      .def("verify", &PrimeFile::verify, kUnlocked)
      .def("primes", [](const PrimeFile& file, u64 start, u64 stop, const Options& options) {
        return adopt(unlocked([&] { return file.primes(start, stop, options); }));
      });
}

}  // namespace sievekit::python
