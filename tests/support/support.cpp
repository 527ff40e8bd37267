#include "support/support.hpp"

#include <bit>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "kernels/kernels.hpp"
#include "machine/machine.hpp"

namespace sievekit::test {

int rounds(int base) {
  const char* effort = std::getenv("SIEVEKIT_TEST_EFFORT");  // NOLINT(concurrency-mt-unsafe)
  return effort == nullptr ? base : std::max(1, static_cast<int>(base * std::stod(effort)));
}

u64 Random::magnitude(u64 most) {
  const u64 bits = between(1, static_cast<u64>(std::max<int>(1, static_cast<int>(std::bit_width(most)))));
  return between(0, std::min(most, kMax64 >> (64 - bits)));
}

Tuning tiny_tuning() {
  return {.tile_bytes = 512,
          .block_bytes = 1024,
          .l3_block_bytes = 2048,
          .presieve_limit = 40,
          .tile_limit = 200,
          .block_limit = 700,
          .l3_limit = 2000,
          .bucket_size = 64,
          .thread_grain = 1000};
}

std::string Setting::describe() const {
  std::ostringstream text;
  text << options.algorithm << ", " << options.isa << ", " << options.threads << " threads, tile "
       << tuning.tile_bytes << ", block " << tuning.block_bytes << ", limits " << tuning.presieve_limit << " "
       << tuning.tile_limit << " " << tuning.block_limit << " " << tuning.l3_limit << ", buckets "
       << tuning.bucket_size;
  return text.str();
}

Setting make_setting(const std::string& algorithm, unsigned threads, const std::string& isa,
                     const Tuning& tuning) {
  return {tuning,
          {.threads = threads,
           .algorithm = algorithm,
           .isa = isa,
           .tile_bytes = tuning.tile_bytes,
           .block_bytes = tuning.block_bytes}};
}

Setting random_setting(Random& random, const std::string& algorithm) {
  Tuning tuning = tiny_tuning();
  tuning.tile_bytes = random.pick({512U, 1024U, 1536U});
  tuning.block_bytes = std::bit_ceil(tuning.tile_bytes) << random.between(0, 2);
  tuning.l3_block_bytes = tuning.block_bytes * random.pick({1U, 2U, 3U});
  tuning.presieve_limit = random.pick({0U, 20U, 100U, 250U});
  tuning.tile_limit = random.pick({100U, 300U, 6000U});
  tuning.block_limit = tuning.tile_limit * random.pick({1U, 3U});
  tuning.l3_limit = std::max(tuning.block_limit * random.pick({1U, 4U}), 300U);
  tuning.bucket_size = random.pick({64U, 256U, 4096U});
  const unsigned threads = random.pick({1U, 2U, 3U, 7U});
  return make_setting(algorithm, threads, random.pick(supported_kernels())->name, tuning);
}

Error error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  ADD_FAILURE() << "no error was thrown";
  return {ErrorKind::cancelled, "no error"};
}

::testing::AssertionResult fails(ErrorKind kind, const std::string& words,
                                 const std::function<void()>& action) {
  const Error error = error_of(action);
  if (error.kind() == kind && std::string(error.what()).find(words) != std::string::npos)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "got kind " << static_cast<int>(error.kind()) << ": " << error.what();
}

Scratch::Scratch() {
  std::random_device chance;
  do {
    folder_ = (std::filesystem::temp_directory_path() / ("sievekit-" + std::to_string(chance()))).string();
  } while (!std::filesystem::create_directory(folder_));
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  std::ofstream file(path(name), std::ios::binary);
  EXPECT_TRUE(file << bytes << std::flush);
  return path(name);
}

std::string Scratch::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder_))
    found.push_back(entry.path().filename().string());
  std::ranges::sort(found);
  return found;
}

}  // namespace sievekit::test
