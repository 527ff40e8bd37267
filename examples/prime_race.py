"""Chebyshev's race: are more primes 3 or 1 modulo 4? Usage: prime_race.py [STOP]"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import sievekit

SIEVED = 10**10  # up to here, one pass of the sieve gives every point
SIEVED_POINTS = 10_000
POINTS_PER_DECADE = 12

stop = int(sys.argv[1]) if len(sys.argv) > 1 else 10**15
near = min(stop, SIEVED)
race = sievekit.count_every(3, near, step=max(near // SIEVED_POINTS, 10), modulus=4)
x = race.keys[race.residues == 1]
lead = race.counts[race.residues == 3] - race.counts[race.residues == 1]

# Beyond that, each point comes from the formula, in about x^(2/3) steps.
far_points = int(np.ceil(POINTS_PER_DECADE * np.log10(stop / near)))
for limit in np.geomspace(near, stop, far_points + 1)[1:].round().astype(np.int64):
    ones, threes = sievekit.count_by_residue(3, limit, modulus=4).counts
    x, lead = np.append(x, limit), np.append(lead, threes - ones)
print(f"At {stop}, 3 mod 4 leads by {lead[-1]}")

plt.semilogx(x, lead * np.log(x) / np.sqrt(x), linewidth=0.5)
plt.axhline(0, color="black", linewidth=0.5)
plt.title("The lead of the primes 3 mod 4 over those 1 mod 4")
plt.xlabel("x")
plt.ylabel("lead, in units of sqrt(x) / ln x")
plt.savefig("prime_race.png", dpi=150)
