"""What progress=True shows."""

from typing import Any


class Bar:
    """A tqdm bar, which appears at its job's first report and goes when the job drops it."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, done: int, total: int) -> None:
        if self._bar is None:
            from tqdm.auto import tqdm  # here, since importing it takes longer than most jobs do

            self._bar = tqdm(total=total, unit="", unit_scale=True, leave=False)
        self._bar.total = total
        self._bar.update(done - self._bar.n)

    def __del__(self) -> None:
        if self._bar is not None:
            self._bar.close()
