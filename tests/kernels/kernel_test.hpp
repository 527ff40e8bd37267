// Each kernel of each instruction set is tested against a loop that says the same thing plainly.
#pragma once

#include <gtest/gtest.h>

#include <cfenv>
#include <optional>
#include <random>

#include "kernels/kernels.hpp"
#include "support/oracle.hpp"

namespace sievekit::test {

// The parameters are the set, and the host's rounding mode, which the test sets aside as a job does.
class KernelTest : public ::testing::TestWithParam<std::tuple<const Kernels*, int>> {
 protected:
  void SetUp() override {
    ASSERT_EQ(std::fesetround(std::get<int>(GetParam())), 0);
    float_mode_.emplace();
  }
  void TearDown() override {
    float_mode_.reset();
    std::fesetround(FE_TONEAREST);
  }

  static const Kernels& kernels() { return *std::get<const Kernels*>(GetParam()); }
  u64 any() { return random_(); }
  u32 below(u64 limit) { return static_cast<u32>(any() % limit); }
  u64 magnitude() { return any() >> below(64); }

  std::vector<u8> bytes(size_t size) {
    std::vector<u8> made(size);
    for (u8& byte : made) byte = static_cast<u8>(any());
    return made;
  }

 private:
  std::optional<DefaultFloatMode> float_mode_;
  std::mt19937_64 random_{1U + std::get<int>(GetParam())};  // so that each mode has other cases
};

}  // namespace sievekit::test
