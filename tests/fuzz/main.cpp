// SIEVEKIT_FUZZ_TARGET names the target, and SIEVEKIT_FUZZ_FOLDER a folder for its files. See scripts/fuzz.
#include <array>
#include <cstring>
#include <fstream>

#include "base/named.hpp"
#include "fuzz/fuzz.hpp"

namespace sievekit::fuzz {
namespace {

struct Target {
  const char* name;
  void (*run)(std::string_view input);
};

constexpr std::array kTargets{
    Target{"numbers", numbers},   Target{"rules", rules},       Target{"judge", judge},
    Target{"plain", plain_lists}, Target{"table", table_lists}, Target{"json", json_lists},
    Target{"named", named_lists}, Target{"npy", npy},           Target{"primes", blocks},
    Target{"journals", journals}, Target{"bench", saved_runs}};

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) reject(std::string(name) + " is not set");
  return value;
}

}  // namespace

std::string path_of(const std::string& name) {
  static const std::string folder = setting("SIEVEKIT_FUZZ_FOLDER");
  return folder + "/" + name;
}

std::string file_of(const std::string& name, std::string_view bytes) {
  require(static_cast<bool>(std::ofstream(path_of(name), std::ios::binary) << bytes << std::flush));
  return path_of(name);
}

u64 take(std::string_view& input, size_t bytes) {
  u64 number = 0;
  input.remove_prefix(input.copy(reinterpret_cast<char*>(&number), bytes));
  return number;
}

}  // namespace sievekit::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace sievekit::fuzz;
  static const Target& target = find_named(kTargets, setting("SIEVEKIT_FUZZ_TARGET"), "target");
  static const std::string folder = path_of("");  // a missing setting must not pass for a refused input
  try {
    target.run({data, size});
  } catch (const sievekit::Error& error) {
    require(std::strlen(error.what()) > 0);
  }
  return 0;
}
