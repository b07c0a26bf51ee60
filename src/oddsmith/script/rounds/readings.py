"""Splits the result of a round into one for each tally, in the form in which people read it."""

import re
from collections import namedtuple
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from operator import itemgetter
from typing import Any

from oddsmith.dist import Estimate
from oddsmith.dist.questions import Result, sorted_if_possible
from oddsmith.script.rounds.lifted import Round
from oddsmith.script.rounds.tallies import Tally
from oddsmith.script.source.loops import OUTCOME


@dataclass(frozen=True, eq=False)
class Reading:
    """What a round does to one tally: a `result`, or else the mean that each key gains."""

    name: str
    meaning: str
    result: Result[Any] | None = None
    means: dict[Any, Any] | None = None
    share: Any = None
    """The chance that a round gives an item at all, where `result` is of those that do."""
    of_keys: bool = False


def readings(one: Round, result: Result[Any], kind: str) -> list[Reading]:
    """A reading for each tally. `kind` is that of the loop."""
    if isinstance(result, Estimate):  # each stage of the run would be counted again for each tally
        result = replace(result, _history=())
    return [
        reading if kind == "round" else replace(reading, meaning=_said_of(kind, reading.meaning))
        for at, tally in enumerate(one.tallies)
        for reading in _read(tally, result.map(itemgetter(at)))
    ]


def _said_of(kind: str, meaning: str) -> str:
    if kind == "whole run":
        return "as the loop ends"
    return re.sub("adds|stores|appends", "gives", meaning.replace("round", kind))


def as_one(one: Round, result: Result[Any]) -> Result[Any]:
    """The tallies as one result, with a named part for each if there are several."""
    for at, tally in enumerate(one.tallies):
        if tally.name == OUTCOME:
            return result.map(partial(_only, at, False))
    plain = [
        partial(_only, at, tally.keyed)
        if (tally.keyed or tally.kind == "items") and all(_is_single(tally, x[at]) for x in result)
        else itemgetter(at)
        for at, tally in enumerate(one.tallies)
    ]
    if len(plain) == 1:
        return result.map(plain[0])
    names = ["".join(c if c.isalnum() else "_" for c in tally.name) for tally in one.tallies]
    tallies: Any = namedtuple("Tallies", names, rename=True)  # type: ignore[misc]
    return result.map(lambda outcome: tallies(*(part(outcome) for part in plain)))


def _only(at: int, keyed: bool, outcome: Any) -> Any:
    return outcome[at][0][0] if keyed else outcome[at][0]


def _is_single(tally: Tally, value: Any) -> bool:
    return len(value) == 1 and (not tally.keyed or value[0][1] == 1)


def _read(tally: Tally, result: Result[Any]) -> Iterator[Reading]:
    name = tally.name
    if not tally.keyed and tally.kind == "items":
        yield from _items(f"{name}[i][-1]" if tally.ends else name, result)
    elif not tally.keyed:
        stored = tally.place != name
        yield Reading(name, "what a round stores" if stored else "what a round adds", result)
    elif all(_is_single(tally, value) for value in result):
        counted = result.map(lambda pairs: pairs[0][0])
        yield Reading(name, "the key that a round counts", counted, of_keys=True)
    else:
        keys = sorted_if_possible(dict.fromkeys(key for pairs in result for key, _ in pairs))
        if tally.kind == "items":
            for key in keys:
                yield from _items(f"{name}[{key!r}]", result.map(partial(_at, key, ())))
        else:
            means = {key: _mean(result.map(partial(_at, key, 0))) for key in keys}
            yield Reading(name, "what a round adds to each key, on average", means=means)


def _items(name: str, result: Any) -> Iterator[Reading]:
    sizes = {len(items) for items in result}
    if sizes == {1}:
        yield Reading(name, "what a round gives", result.map(itemgetter(0)))
    elif sizes == {0, 1}:
        some = result.given(bool).map(itemgetter(0))
        yield Reading(name, "what a round gives, if anything", some, share=result.prob(bool))
    else:
        yield Reading(f"len({name})", "how many items a round appends", result.map(len))
        items = dict.fromkeys(item for items in result for item in items)
        if len(items) <= 100:
            counts = {x: _mean(result.map(partial(_count, x))) for x in sorted_if_possible(items)}
            yield Reading(name, "how often a round appends each item, on average", means=counts)
        elif all(isinstance(item, Real) for item in items):
            yield Reading(f"sum({name})", "the sum of what a round appends", result.map(sum))


def _at(key: Any, otherwise: Any, pairs: Any) -> Any:
    return dict(pairs).get(key, otherwise)


def _count(item: Any, items: Any) -> Any:
    return items.count(item)


def _mean(result: Any) -> Any:
    return result.mean()
