"""A shuffle is rewritten for compiled code only if it is sure to be a generator's."""

import random

import numpy as np
import pytest

from oddsmith.model.reading import read_model
from oddsmith.solver.choices.exploring import unit_of
from oddsmith.solver.native.decks import with_sorted_decks
from oddsmith.solver.shortcuts.catalog import Shortcuts


def by_the_parameter(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    return deck.pop()


def by_the_module():
    deck = [1, 2, 3]
    random.shuffle(deck)
    return deck.pop()


def by_a_module_with_no_shuffle():
    deck = [1, 2, 3]
    np.shuffle(deck)
    return deck.pop()


@pytest.mark.parametrize("game", [by_the_parameter, by_the_module, by_a_module_with_no_shuffle])
def test_a_shuffle_that_would_raise_is_kept(game):
    model = read_model(game, None)
    rewritten = with_sorted_decks(model, *unit_of(model, Shortcuts()))
    assert (rewritten is None) == (game is by_a_module_with_no_shuffle)
