"""The merit of each record gap: its size over the average gap, ln p. Usage: gap_merits.py [STOP]"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import sievekit

stop = int(sys.argv[1]) if len(sys.argv) > 1 else 10**11
records = sievekit.gaps(stop)
best = records.merits.argmax()
print(f"The gap of {records.sizes[best]} after {records.primes[best]} has the merit {records.merits[best]:.2f}")

plt.semilogx(records.primes, records.merits, "o", label="record gaps")
plt.semilogx(records.primes, np.log(records.primes), label="ln p, as Cramer conjectured")
plt.title("The merits of the record gaps between primes")
plt.xlabel("the prime p before the gap")
plt.ylabel("gap / ln p")
plt.legend()
plt.savefig("gap_merits.png", dpi=150)
