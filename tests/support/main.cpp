#include "support/support.hpp"

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  const sievekit::ThreadLimit more_threads_than_cores(16);
  return RUN_ALL_TESTS();
}
