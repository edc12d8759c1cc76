"""Helpers borrow memory, so every way to leak it or free it twice must be refused."""

import numpy as np
import pytest
from numba import NumbaError

from evocore.kernels.compiling import allocating, helper, kernel


@allocating
def made():
    return np.ones(3)


@helper
def makes():
    return np.ones(3)[0]


@helper
def takes():
    return made()[0]


@helper
def hands_back(array):
    return array[1:], 1


@helper
def doubled(number):
    return 2 * number


@pytest.mark.parametrize(
    ("misuse", "complaint"),
    [
        (lambda array: makes(), "NRT"),
        (lambda array: takes(), "made returns memory"),
        (lambda array: hands_back(array), "hands_back returns memory"),
    ],
)
def test_a_helper_that_only_borrows_cannot_own_memory(misuse, complaint):
    with pytest.raises(NumbaError, match=complaint):
        kernel(misuse)(np.zeros(3))


def test_an_allocating_helper_hands_its_array_on():
    assert kernel(lambda: made())().tolist() == [1, 1, 1]


def test_a_helper_serves_each_type_that_it_is_given():
    assert kernel(lambda whole: (doubled(whole), doubled(0.25), doubled(4)))(2**61) == (2**62, 0.5, 8)
