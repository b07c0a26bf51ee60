import math
from typing import NamedTuple

import numpy as np
import pytest

pytest.importorskip("llvmlite")

from oddsmith.compiler.routines import compiled

LIMIT = 40


class Table(NamedTuple):
    keys: np.ndarray
    weights: np.ndarray
    scale: float


def mixed(a, b):
    low, high = min(a, b, LIMIT), max(a, b)
    if not (-3 < a <= 5 or b == 2) and a != b:
        low, high = high, low
    return (a // b) * 1000 + a % b + abs(low) / 7 + (high if a > 0 else -0.5) + ((a ^ b) >> 1)


def weigh(table, out):
    total, keys = 0.0, table.keys
    for i in range(len(keys) - 1, -1, -1):
        if keys[i] == 3:
            continue
        if keys[i] > 250:
            break
        out[i] += int(table.weights[i] * table.scale) - keys[i]
        total += table.weights[i]
    return min(total, math.inf)


def fibonacci(n) -> int:
    while n < 2:
        return n
    return fibonacci(n - 1) + fibonacci(n - 2)


def changes_type(n):
    total = 0
    total += n / 2
    return total


def test_arithmetic_has_pythons_meaning():
    for a in range(-9, 10):
        for b in range(1, 6):
            assert compiled(mixed)(a, b) == mixed(a, b)


def test_vectors_of_each_width_are_read_and_written():
    table = Table(np.array([9, 255, 200, 3, 1], np.uint8), np.arange(5) / 2, 10.0)
    out = np.ones(5, np.int32)
    assert compiled(weigh)(table, out) == 3.0
    assert out.tolist() == [1, 1, -189, 1, 20]


def test_a_routine_may_call_itself():
    assert compiled(fibonacci)(20) == 6765


def test_a_variable_of_two_types_is_refused_with_its_line():
    with pytest.raises(TypeError, match=r"test_routines.py:\d+: `total` is given values of two"):
        compiled(changes_type)(3)
