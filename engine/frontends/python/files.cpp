#include "sievekit/files.hpp"

#include "python/bridge.hpp"

namespace sievekit::python {

void bind_files(nb::module_& module) {
  module.def(
      "write_primes",
      [](u64 start, u64 stop, const Pattern& pattern, std::pair<u64, u64> part, const Output& output,
         const Options& options) {
        write_primes(shard({start, stop, pattern}, part.first, part.second), output, options);
      },
      kUnlocked);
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
               new (place) PrimeFile(PrimeFile::open(name, {format, column, pattern}, options));
             });
           })
      .def("is_prime", &PrimeFile::is_prime, kUnlocked)
      .def("next_prime", &PrimeFile::next_prime, kUnlocked)
      .def("prev_prime", &PrimeFile::prev_prime, kUnlocked)
      .def("write", &PrimeFile::write, kUnlocked)
      .def("check", &PrimeFile::check, kUnlocked)
      .def("extend", &PrimeFile::extend, kUnlocked)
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
