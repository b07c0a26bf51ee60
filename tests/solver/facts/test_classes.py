"""Ordinary classes keep every shortcut, and may be keys; others are told from them."""

import functools
from abc import ABC
from dataclasses import dataclass
from enum import Enum, Flag
from typing import NamedTuple

import pytest

from oddsmith.model.reading import read_model
from oddsmith.solver.facts.copying import needs_replay
from oddsmith.solver.facts.survey import Survey


class Suit(Enum):
    RED = 1


class Status(Flag):
    STUNNED = 1


class Pip(NamedTuple):
    rank: int


@dataclass(frozen=True, order=True, slots=True)
class Tile(ABC):
    rank: int


@functools.total_ordering
class Hand:
    def __init__(self, cards):
        self.cards = cards

    def strength(self):
        ranks = list(self.cards)
        ranks.sort()
        return ranks

    def __lt__(self, other):
        return self.strength() < other.strength()

    def __eq__(self, other):
        return self.strength() == other.strength()

    def __hash__(self):
        return hash(self.cards)


class Shoe:
    def __len__(self):
        self.looks += 1
        return 0


class Proxy:
    def __getattr__(self, word):
        return 0


def survey_of(kind):
    return Survey(read_model(lambda: kind))


@pytest.mark.parametrize("kind", [Suit, Status, Pip, Tile, Hand])
def test_an_ordinary_class_costs_nothing(kind):
    survey = survey_of(kind)
    assert kind in survey.classes.all
    assert not (survey.unusual or needs_replay(survey) or survey.classes.unsteady_keys())


def test_an_unusual_class_is_named_with_its_method():
    assert survey_of(Shoe).unusual == "Shoe.__len__ may change something or draw"
    assert survey_of(Proxy).unusual == "Proxy has its own __getattr__"
