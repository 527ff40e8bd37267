"""Chebyshev's race: are more primes 3 or 1 modulo 4? Usage: prime_race.py [STOP]"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import sievekit

POINTS = 10_000

stop = int(sys.argv[1]) if len(sys.argv) > 1 else 10**10
race = sievekit.count_every(3, stop, step=max(stop // POINTS, 10), modulus=4)
x = race.keys[race.residues == 1]
lead = race.counts[race.residues == 3] - race.counts[race.residues == 1]
print(f"At {stop}, 3 mod 4 leads by {lead[-1]}")

plt.semilogx(x, lead * np.log(x) / np.sqrt(x), linewidth=0.5)
plt.axhline(0, color="black", linewidth=0.5)
plt.title("The lead of the primes 3 mod 4 over those 1 mod 4")
plt.xlabel("x")
plt.ylabel("lead, in units of sqrt(x) / ln x")
plt.savefig("prime_race.png", dpi=150)
