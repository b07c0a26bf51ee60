"""How often a token is on each field of a board that goes round and round.

The chain steps one roll at a time, so that rolls can be counted as well as turns, and so that a
state has few moves even where doubles can carry a turn right round the board.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from oddsmith import markov
from oddsmith.boards.play import SAT_OUT, Step, Token
from oddsmith.boards.schema import RuleError
from oddsmith.chain.space import Space
from oddsmith.dist import Probability
from oddsmith.model.reading import read_model

_MOST_STATES = 2_000_000


@dataclass(frozen=True)
class Traffic:
    """How often, in an average turn of the long run, a token comes to be in each state."""

    turn_ends: dict[Token, Probability]
    roll_ends: dict[Token, Probability]
    classes: int
    """The number of separate parts of the board in which a token can stay for good."""


def traffic(roll: Step, start: Token, fractions: bool) -> Traffic:
    """Solve the long run of `roll` from `start`."""
    tokens, chain = explored(roll, start, fractions)
    classes = markov.closed_classes(chain, 0, fractions=fractions)
    turn_ends: dict[Token, Probability] = defaultdict(int)
    roll_ends: dict[Token, Probability] = defaultdict(int)
    for caught, shares in classes:
        check_turns_end([tokens[state] for state in shares])
        turns = sum(share for state, share in shares.items() if tokens[state][3] <= 0)
        for state, share in shares.items():
            token = tokens[state]
            if token[3] <= 0:
                turn_ends[token] += caught * share / turns
            if token[3] != SAT_OUT:
                roll_ends[token] += caught * share / turns
    return Traffic(dict(turn_ends), dict(roll_ends), len(classes))


def explored(
    step: Step, start: Token, fractions: bool = False, finish: int | None = None
) -> tuple[list[Token], markov.Sparse]:
    """Every token that can follow `start`, and the moves between them. The finish absorbs."""
    space = Space(
        read_model(step, takes_state=True),
        start,
        fractions=fractions,
        stops=lambda token: token[0] == finish,
        max_states=_MOST_STATES,
    )
    if not space.grow():
        raise space.too_large()
    return space.states, space.chain()


def check_turns_end(closed: Sequence[Token]) -> None:
    """Refuse a set of states that is never left, if the turn goes on in all of them."""
    if all(token[3] > 0 for token in closed):
        raise RuleError(
            f"fields.{closed[0][0]}",
            "a turn that gets here rolls again for ever. Give [doubles] a limit, or take "
            "roll_again off a field or a card.",
        )
