"""Many draws of the same kind: one real example for each case that the rules can tell apart."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import comb, factorial, prod
from numbers import Integral
from operator import add, or_
from typing import Any

from oddsmith.dist import sums
from oddsmith.solver.facts.plain_values import interchangeable, sortable
from oddsmith.solver.facts.reads import (
    DISTINCT,
    Reads,
    conditions,
    only_shape,
    reads_order,
    shows_set_size,
)
from oddsmith.solver.paths.counting import places_by_value, shapes
from oddsmith.solver.paths.options import Options
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.weights import Weight


def repeated(chooser: Chooser, die: Options, n: int, reads: Reads) -> Options | None:
    """The results of `n` rolls, as tuples; None if every order would have to be listed.

    Each face of `die` is a tuple of the items that it adds, which may be none.
    """
    values = [value for face, _ in die for value in face]
    if not interchangeable(values) or reads_order(reads, values):
        return None
    faces, reads = [face for face, _ in die], reads - conditions(reads)
    if not sortable(values):  # sorting them raises, or not, by which they are
        return _by_counts(chooser, die, n)
    if not reads:
        sizes = [sum(p for face, p in die if len(face) == k) for k in (1, 0)]
        return [(max(faces) * k, p) for k, p in chooser.options.binomial(n, *sizes)]
    if only_shape(reads) and all(faces):
        chances = [chance for _, chance in die]
        if reads <= DISTINCT and len(set(chances)) == 1:
            return _by_distinct(chooser, faces, n)
        if len(set(chances)) <= 3:
            return _by_shape(chooser, faces, chances, n)
    features = [_feature(name, values) for name in reads]
    if all(features) and all(faces):
        return _by_features(chooser, die, n, features)
    return _by_counts(chooser, die, n)


def in_order(chooser: Chooser, die: Options, n: int) -> Options:
    """Every sequence of `n` rolls."""
    chooser.budget.afford(len(die) ** min(n, 64))
    return [
        (tuple(item for face, _ in rolls for item in face), prod(p for _, p in rolls))
        for rolls in product(die, repeat=n)
    ]


def total(chooser: Chooser, die: Options, n: int) -> Options | None:
    """The sum of `n` rolls, if they are whole numbers."""
    numbers = chooser.numbers
    chances: dict[int, Any] = {}
    for face, chance in die:
        if face and type(face[0]) not in (int, bool):
            return None
        chances[sum(face)] = chances.get(sum(face), 0) + numbers.public(chance)
    with chooser.budget.calculating():
        found = sums.repeat(chances, n)
    chooser.budget.afford(len(found))
    return [(value, numbers.of(chance)) for value, chance in found.items()]


def _feature(name: Any, values: list[Any]) -> Any:
    """How to get a feature from one item and to join two, or None if it takes all the counts."""
    kinds = set(map(type, values))
    if name == "sum" and all(issubclass(kind, Integral | float) for kind in kinds):
        return (lambda item: item), add
    # NumPy gives its maximum a type that all the items fit.
    if name in ("max", "min") and (
        kinds <= {str} or (kinds <= {int} and max(map(abs, values)) < 2**63)
    ):
        return (lambda item: item), {"max": max, "min": min}[name]
    if name in ("members", "distinct") or shows_set_size([name], values):
        return (lambda item: frozenset([item])), or_
    match name:
        case "count", value:
            return (lambda item: int(item == value)), add
        case "passes", compare, bound if kinds <= {int, bool, float}:
            if type(bound) is float and max(map(abs, values)) > 2**53:
                return None  # NumPy rounds them before it compares
            return (lambda item: int(compare(item, bound))), add
        case "within", wanted, _:
            return (lambda item: wanted & {item}), or_
    return None


def _by_features(chooser: Chooser, die: Options, n: int, features: list[Any]) -> Options:
    faces = [(face, [start(face[0]) for start, _ in features], p) for face, p in die]
    joins: list[Callable[[Any, Any], Any]] = [join for _, join in features]
    cases: dict[Any, list[Any]] = {None: [(), chooser.numbers.one]}
    for _ in range(n):
        chooser.budget.afford(len(cases))
        chooser.budget.spend(0, 4 * len(cases) * len(faces))
        before, cases = cases, {}
        for seen, (example, weight) in before.items():
            for face, parts, chance in faces:
                key = tuple(parts if seen is None else map(_apply, joins, seen, parts))
                if key in cases:
                    cases[key][1] += weight * chance
                else:
                    cases[key] = [example + face, weight * chance]
    return [(example, weight) for example, weight in cases.values()]


def _apply(join: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    return join(a, b)


def _by_counts(chooser: Chooser, die: Options, n: int) -> Options:
    chooser.budget.afford(comb(n + len(die) - 1, n))
    done: list[tuple[tuple[Any, ...], Weight]] = []
    partial = [((), n, chooser.numbers.one)]
    for at, (face, chance) in enumerate(die):
        later = sum(p for _, p in die[at + 1 :])
        steps = {
            left: chooser.options.binomial(left, chance, later) for left in {p[1] for p in partial}
        }
        partial = [
            (items + face * count, left - count, weight * share)
            for items, left, weight in partial
            for count, share in steps[left]
        ]
        done += [(items, weight) for items, left, weight in partial if not left]
        partial = [entry for entry in partial if entry[1]]
    return done


def _by_distinct(chooser: Chooser, faces: Sequence[Any], n: int) -> Options:
    sides = len(faces)
    chooser.budget.spend(0, n * min(n, sides))
    chances = [chooser.numbers.one]
    for _ in range(n):
        stay = [chance * k / sides for k, chance in enumerate(chances)]
        grow = [chance * (sides - k) / sides for k, chance in enumerate(chances)]
        chances = list(map(add, [*stay, 0], [0, *grow]))[: sides + 1]
    return [
        (sum(faces[:k], ()) + faces[0] * (n - k), chance)
        for k, chance in enumerate(chances)
        if chance
    ]


def _by_shape(chooser: Chooser, faces: Sequence[Any], chances: list[Weight], n: int) -> Options:
    alike = places_by_value(chances)
    exact = [Fraction(chooser.numbers.public(chance)) for chance in alike]
    scale = sum(p * len(kinds) for p, kinds in zip(exact, alike.values(), strict=True))
    # Whole-number weights: the powers and factorials here would overflow a float.
    ones = [[1] * (n + 1)] * len(alike)
    options = []
    for counts, ways in shapes(ones, [len(kinds) for kinds in alike.values()], n):
        example: tuple[Any, ...] = ()
        top, bottom = ways * factorial(n), 1
        for kinds, held, chance in zip(alike.values(), counts, exact, strict=True):
            share, rolls = chance / scale, sum(held)
            top *= share.numerator**rolls
            bottom *= share.denominator**rolls * prod(map(factorial, held))
            example += sum((faces[kind] * k for kind, k in zip(kinds, held, strict=False)), ())
        options.append((example, chooser.numbers.ratio(top, bottom)))
        if not len(options) % 20_000:
            chooser.budget.afford(5 * len(options))
    return options
