"""The Mertens function, which is the running sum of mu. Usage: mertens.py [STOP]"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import sievekit

POINTS = 10_000

stop = int(sys.argv[1]) if len(sys.argv) > 1 else 10**10
x, mertens = sievekit.sum_table_every("mu", stop, step=max(stop // POINTS, 1))
print(f"M({stop}) = {mertens[-1]}")

plt.plot(x, mertens, linewidth=0.5, label="M(x)")
plt.fill_between(x, -np.sqrt(x) / 2, np.sqrt(x) / 2, alpha=0.15, label="within sqrt(x) / 2")
plt.title("The Mertens function")
plt.xlabel("x")
plt.legend()
plt.savefig("mertens.png", dpi=150)
