/* Prints the first three primes above 10^18. */
#include <inttypes.h>
#include <sievekit/sievekit.h>
#include <stdio.h>

int main(void) {
  uint64_t primes[3];
  if (sievekit_first_primes(3, UINT64_C(1000000000000000000), primes, NULL) != SIEVEKIT_OK) {
    fprintf(stderr, "%s\n", sievekit_last_error());
    return 1;
  }
  for (int i = 0; i < 3; ++i) printf("%" PRIu64 "\n", primes[i]);
  return 0;
}
