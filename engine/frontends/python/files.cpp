#include "sievekit/files.hpp"

#include "python/bridge.hpp"

namespace sievekit::python {

void bind_files(nb::module_& module) {
  module.def("write_primes", [](u64 start, u64 stop, const nb::bytes& path, const std::string& format,
                                bool force, bool resume, const Options& options) {
    const Output output{.path = string_of(path), .format = format, .force = force, .resume = resume};
    unlocked([&] { write_primes({start, stop}, output, options); });
  });

  nb::class_<PrimeFile>(module, "PrimeFile")
      .def("__init__",
           [](PrimeFile* place, const nb::bytes& path, const std::string& format, const Options& options) {
             unlocked([&, name = string_of(path)] { new (place) PrimeFile(name, format, options); });
           })
      .def("info",
           [](const PrimeFile& file) {
             const FileInfo& info = file.info();
             return std::tuple(info.format, info.count, info.start, info.stop);
           })
      .def("count", &PrimeFile::count, kUnlocked)
      .def("nth", &PrimeFile::nth, kUnlocked)
      .def("verify", &PrimeFile::verify, kUnlocked)
      .def("primes", [](const PrimeFile& file, u64 start, u64 stop, const Options& options) {
        return adopt(unlocked([&] { return file.primes(start, stop, options); }));
      });
}

}  // namespace sievekit::python
