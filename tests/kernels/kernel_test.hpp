// Each kernel of each instruction set is tested against a loop that says the same thing plainly.
#pragma once

#include <gtest/gtest.h>

#include <random>

#include "kernels/kernels.hpp"
#include "support/oracle.hpp"

namespace sievekit::test {

class KernelTest : public ::testing::TestWithParam<const Kernels*> {
 protected:
  static const Kernels& kernels() { return *GetParam(); }
  u64 any() { return random_(); }
  u32 below(u64 limit) { return static_cast<u32>(any() % limit); }
  u64 magnitude() { return any() >> below(64); }

  std::vector<u8> bytes(size_t size) {
    std::vector<u8> made(size);
    for (u8& byte : made) byte = static_cast<u8>(any());
    return made;
  }

 private:
  std::mt19937_64 random_{1};  // NOLINT(cert-*): repeatable on purpose
};

}  // namespace sievekit::test
