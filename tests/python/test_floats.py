"""A float that may have been rounded is refused, whatever holds it."""

import array

import numpy as np
import pandas as pd
import pytest
import sievekit

HOLDERS = {
    "ndarray": lambda values: values,
    "array.array": lambda values: array.array("f", values),
    "memoryview": memoryview,
    "Series": pd.Series,
    "DataFrame": lambda values: pd.DataFrame({"floats": values, "ints": [7] * len(values)}),
    "list of scalars": list,
    "list of arrays": lambda values: [values],
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_single_precision_is_exact_below_2_to_24(hold):
    assert sievekit.is_prime(hold(np.array([16777213], np.float32))).all()
    for rounded in (16777217, 16777259):
        with pytest.raises(ValueError, match=r"a float of 2\*\*24 or more"):
            sievekit.is_prime(hold(np.array([rounded], np.float32)))


def test_a_long_double_does_not_wrap():
    with pytest.raises((ValueError, OverflowError), match=r"2\*\*64"):
        sievekit.next_prime(np.array([2**64], np.longdouble))


def test_the_hint_does_not_show_the_rounded_value():
    with pytest.raises(ValueError, match="may have been rounded") as refusal:
        sievekit.is_prime(2e18 + 57)
    assert "2000000000000000000" not in str(refusal.value)
