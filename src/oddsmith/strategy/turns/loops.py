"""Settles the cards depth first. Whatever is not known yet stops the loop, which is then resumed.

A frame is the number of each variable's value. A step's entry is found by its inputs' numbers,
and holds the variables that it sets, a reward, and the result of a test or a decision's options.
"""

from typing import Any, NamedTuple

from oddsmith.solver.native.tables import Table, intern
from oddsmith.strategy.routines.components import Game, Order
from oddsmith.strategy.routines.improvement import settle_nodes

DO, TEST, RETURN, DECIDE, TURN = range(5)
"""The kinds of step. TURN is where the card is read off."""
GOING, NEW_ENTRY, NEW_CARD, FULL, CYCLE = range(5)
NEED, ABOUT, DEPTH, FILLED, SETTLED = range(5)
"""The places in `marks`: why the loop has stopped and over what, and how far it has got."""
_OPEN, _DONE = 1, 2


class Code(NamedTuple):
    """The steps. The inputs of step `n` are `inputs[firsts[n]:firsts[n + 1]]`."""

    kinds: Any
    nexts: Any
    others: Any
    firsts: Any
    inputs: Any
    closing: int
    chosen: int
    """The variable that the closing's decision sets."""
    rolled: Any
    """The variables that the opening sets."""
    rolls: Any
    """Their values at each of its ends."""
    ends: Any
    sign: int


class Memory(NamedTuple):
    entries: Table
    starts: Any
    """Of each entry in `words`: a result, a count, so many variables and values, any options."""
    words: Any
    gains: Any
    cards: Table
    worth: Any
    stages: Any
    key: Any
    frame: Any
    spare: Any
    path: Any
    """For each depth, the card and how many of the opening's ends have their value."""
    values: Any
    """For each depth, those values."""
    options: Any
    """The worth of each option at the last decision that was run."""
    marks: Any


def advance(
    code: Code, memory: Memory, game: Game, order: Order, picks: Any, worth: Any, most: int
) -> None:
    """Go on until the path is empty, so many cards are settled, or something is needed."""
    marks, path, count = memory.marks, memory.path, len(code.ends)
    marks[NEED] = GOING
    while marks[DEPTH] >= 0 and marks[SETTLED] < most and marks[NEED] == GOING:
        depth = marks[DEPTH]
        card, end = path[2 * depth], path[2 * depth + 1]
        memory.stages[card] = _OPEN
        while end < count and marks[NEED] == GOING:
            memory.values[depth * count + end] = close(code, memory, card, end)
            end += marks[NEED] == GOING
        path[2 * depth + 1] = end
        if marks[NEED] == GOING:
            for at in range(count):
                worth[code.ends[at]] = memory.values[depth * count + at]
            settle_nodes(game, order, code.sign, picks, worth, 0, len(worth))
            memory.worth[card], memory.stages[card] = worth[0], _DONE
            marks[DEPTH], marks[SETTLED] = depth - 1, marks[SETTLED] + 1
        elif marks[NEED] == NEW_CARD and 2 * depth + 2 < len(path):
            path[2 * depth + 2], path[2 * depth + 3] = marks[ABOUT], 0
            marks[DEPTH], marks[NEED] = depth + 1, GOING


def close(code: Code, memory: Memory, card: int, end: int) -> float:
    """What a card is worth at one end of the opening."""
    frame, first, start = memory.frame, code.firsts[0], memory.cards.offsets[card]
    for i in range(code.firsts[1] - first):
        frame[code.inputs[first + i]] = memory.cards.items[start + i]
    for i in range(len(code.rolled)):
        frame[code.rolled[i]] = code.rolls[end * len(code.rolled) + i]
    return run(code, memory, code.closing)


def run(code: Code, memory: Memory, step: int) -> float:
    """The worth of the frame from a step on. Step 0 is the TURN."""
    frame, words, key, total = memory.frame, memory.words, memory.key, 0.0
    while True:
        first = code.firsts[step]
        size = code.firsts[step + 1] - first
        for i in range(size):
            key[i] = frame[code.inputs[first + i]]
        if not step:
            return total + _card(memory, size)
        key[size] = step
        entry = intern(memory.entries, key, size + 1)
        if entry < 0 or entry == memory.marks[FILLED]:
            memory.marks[NEED] = FULL if entry < 0 else NEW_ENTRY
            return 0.0
        at, kind = memory.starts[entry], code.kinds[step]
        total += float(memory.gains[entry])
        for i in range(words[at + 1]):
            frame[words[at + 2 + 2 * i]] = words[at + 3 + 2 * i]
        if kind == RETURN:
            return total
        if kind == DECIDE:
            return total + _best(
                code, memory, code.nexts[step], at + 2 + 2 * words[at + 1], words[at]
            )
        step = code.nexts[step] if words[at] else code.others[step]


def _best(code: Code, memory: Memory, step: int, first: int, count: int) -> float:
    frame, spare, best = memory.frame, memory.spare, 0.0
    for i in range(len(frame)):
        spare[i] = frame[i]
    for option in range(count):
        for i in range(len(frame)):
            frame[i] = spare[i]
        frame[code.chosen] = memory.words[first + option]
        value = memory.options[option] = run(code, memory, step)
        if memory.marks[NEED] != GOING:
            break
        if not option or code.sign * value > code.sign * best:
            best = value
    return best


def _card(memory: Memory, size: int) -> float:
    card = intern(memory.cards, memory.key, size)
    if card >= 0 and memory.stages[card] == _DONE:
        return float(memory.worth[card])
    memory.marks[ABOUT] = card
    memory.marks[NEED] = FULL if card < 0 else CYCLE if memory.stages[card] == _OPEN else NEW_CARD
    return 0.0
