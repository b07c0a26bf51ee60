"""The errors for games that have no best table."""

import math
from typing import Any

import numpy as np

from oddsmith.errors import ModelError
from oddsmith.model.failures import at_line
from oddsmith.solver.paths.choices import CHANCE, ChoiceGraph
from oddsmith.strategy.question import Question
from oddsmith.strategy.tables import Path

_STEPS_SHOWN = 5


def endless(question: Question, graph: ChoiceGraph, first: Any, second: Any) -> ModelError:
    """`first` and `second` are the values if endless play counts against each player."""
    fix = "Say what endless play is worth with never_ends= (--never-ends), or limit the rounds."
    if len(graph.players) < 2:
        problem = "however it is played, this game may never end, and that is no outcome."
    elif math.inf in (abs(first), abs(second)):
        problem = "the players can keep this game going for ever, and that is no outcome."
    else:
        problem = (
            f"both players would rather go on for ever: the value is {float(first):.6g} if "
            f"player 0 must end the game, and {float(second):.6g} if player 1 must."
        )
    return _at(question, graph, 0, f"{problem} {fix}")


def unbounded(question: Question, graph: ChoiceGraph, node: int) -> ModelError:
    problem = "no strategy is best, since each further round gains more: the value is unbounded."
    if len(graph.players) > 1:  # the rival may have a way out of the loop
        problem = (
            "the players can go round for ever while one of them gains, so the value may be "
            "unbounded, and best() does not work it out."
        )
    fix = "Limit the rounds, or give each a cost or a risk."
    return _at(question, graph, node, f"{problem} {fix}")


def bluffing(question: Question, graph: ChoiceGraph, node: int) -> ModelError:
    return _at(
        question,
        graph,
        node,
        "the best choice here hangs on a secret, and no pair of fixed strategies was found that "
        "neither player could beat. Such a game calls for bluffing (a mixed strategy), which "
        "best() does not work out. Add the secret to seeing=, or write one player's rule into "
        "the model.",
    )


def forgetful(
    question: Question, graph: ChoiceGraph, clash: list[tuple[int, Path, list[int]]]
) -> ModelError:
    """A player who remembers does better than any table that was found."""
    lines = [
        "a player who remembers would do better than any table on seeing= that was found. Add to "
        "seeing= what is worth remembering."
    ]
    for node, path, best in clash:
        steps = [_step(question, graph, view, [place], "took") for view, place in path]
        steps = ["..."] * (len(steps) > _STEPS_SHOWN) + steps[-_STEPS_SHOWN:]
        now = _step(question, graph, graph.views[node], best, "best is")
        lines.append(f"  History {len(lines)}: {'; '.join([*steps, f'now {now}'])}.")
    first, *rest = lines
    error = _at(question, graph, clash[0][0] if clash else 0, first)
    return ModelError("\n".join([str(error), *rest]))


def _step(question: Question, graph: ChoiceGraph, number: int, places: list[int], verb: str) -> str:
    view = graph.view(int(number))
    options = " or ".join(repr(view.options[at]) for at in places)
    return f"seeing {question.described(view)}, {verb} {options}"


def _at(question: Question, graph: ChoiceGraph, node: int, message: str) -> ModelError:
    """The message at the first decision that a node leads to."""
    nodes, met = np.array([node]), np.zeros(len(graph.owners), bool)
    while len(nodes) and not len(deciding := nodes[graph.owners[nodes] < CHANCE]):
        met[nodes] = True
        nodes = np.unique(graph.targets[graph.edges_of(nodes)])
        nodes = nodes[~met[nodes]]
    if not len(nodes):
        return ModelError(f"{question.model.place}: {message}")
    view = graph.view(int(graph.views[deciding[0]]))
    return ModelError(at_line(view.file, view.line, message))
