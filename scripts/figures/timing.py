"""Times commands in turn, so that a drift in the machine's speed touches them all alike."""

import shlex
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

# Short jobs get more rounds, until they have had this long for each round that was asked for.
SECONDS_A_ROUND = 1.5


@dataclass
class Rig:
    build: str
    python: str
    rounds: int

    def words(self, command: str) -> list[str]:
        return [f"{self.build}/{word}" if word.startswith("sievekit") else word for word in shlex.split(command)]

    def output(self, command: str) -> str:
        return subprocess.run(self.words(command), stdout=subprocess.PIPE, text=True, check=True).stdout

    def seconds(self, command: str) -> float:
        start = time.perf_counter()
        subprocess.run(self.words(command), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    def peak_mib(self, command: str) -> int:
        """By GNU time, which forks from a small process; a child of Python would inherit Python's peak."""
        timed = ["/usr/bin/time", "-f", "%M", *self.words(command)]
        result = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return round(int(result.stderr.split()[-1]) / 1024)

    def in_turn(self, commands: Sequence[str], measure: Callable[[str], float] | None = None) -> list[list[float]]:
        """The times of each command."""
        rounds: list[list[float]] = []
        while len(rounds) < self.rounds or sum(map(sum, rounds)) < SECONDS_A_ROUND * self.rounds:
            rounds.append([(measure or self.seconds)(command) for command in commands])
        return [list(times) for times in zip(*rounds, strict=True)]


def ratio(times: list[float], others: list[float]) -> float:
    """The median over the rounds."""
    return median(a / b for a, b in zip(times, others, strict=True))
