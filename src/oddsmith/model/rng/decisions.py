"""What a player is shown at a decision, and how a strategy is asked for its choice."""

import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from types import FrameType
from typing import Any, NamedTuple, TypeAlias

from oddsmith.errors import InputError
from oddsmith.model.code.source import is_users_file
from oddsmith.model.outcomes import BadOutcome, as_outcome
from oddsmith.model.signals import Refusal

Strategies: TypeAlias = tuple[Any, ...]
"""One for each player, or none at all."""
Strategy: TypeAlias = Callable[..., Any] | Sequence[Callable[..., Any] | None]
"""A function `(options, *seeing) -> option` for all the players, or one for each."""

PLAYERS = (0, 1)
_PLAIN = frozenset({int, bool, str, type(None)})


class View(NamedTuple):
    """All that a player knows at one decision."""

    file: str
    line: int
    player: int
    options: tuple[Hashable, ...]
    seeing: tuple[Hashable, ...]
    """The members of a tuple, or else the one value."""


class Table:
    """A strategy that is told the line of a decision too, which a function is not."""

    def choose(self, view: View) -> Hashable:
        """The option to take."""
        raise NotImplementedError

    def moves(self, most: int) -> dict[View, Hashable]:
        """The option for each of the likeliest views."""
        raise NotImplementedError


def for_each_player(strategy: Any) -> Strategies:
    """The value of a `strategy=` argument, checked."""
    if strategy is None:
        return ()
    if callable(strategy):
        return strategy, strategy
    listed = isinstance(strategy, list | tuple) and 0 < len(strategy) <= len(PLAYERS)
    if not listed or not all(each is None or callable(each) for each in strategy):
        fix = " Give its .strategy." if hasattr(strategy, "strategy") else ""
        raise InputError(
            "strategy must be a function (options, *seeing) -> option, or a list with one for "
            f"each of two players, not a {type(strategy).__name__}.{fix}"
        )
    return (*strategy, None)[: len(PLAYERS)]


def calling_place() -> tuple[str, int]:
    """The file and the line that the user's code has reached."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not is_users_file(frame.f_code.co_filename):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)


def view_at(file: str, line: int, options: Any, seeing: Any, player: Any = 0) -> View:
    """The view that a call of `decide` gives, with lists, sets and dicts frozen."""
    if player not in PLAYERS:
        raise Refusal(
            f"player={player!r}: decide() is for player 0, and an opponent who is player 1. "
            "Let any others follow a rule that is written in the model."
        )
    shown = seeing if type(seeing) is tuple else (seeing,)
    if not _PLAIN.issuperset(map(type, shown)):
        shown = tuple([_frozen(value) for value in shown])
    return View(file, line, int(player), _offered(options), shown)


def follow(strategies: Strategies, view: View) -> Hashable:
    """The option that the player's strategy takes."""
    if not strategies:
        raise Refusal(
            "this game has a decision, so its odds depend on how it is played. Give strategy= "
            "(--strategy) a function (options, *seeing) -> option, or find the best with "
            "odds.best() or `oddsmith best`."
        )
    strategy = strategies[view.player]
    if strategy is None:
        raise Refusal(f"player {view.player} has no strategy. Give strategy=[first, second].")
    if isinstance(strategy, Table):
        choice = strategy.choose(view)
    else:
        choice = strategy(view.options, *view.seeing)
    if choice not in view.options:
        raise Refusal(
            f"the strategy chose {choice!r}, which is not on offer. Seeing {view.seeing!r}, it "
            f"must return one of {view.options!r}."
        )
    return view.options[view.options.index(choice)]


def _offered(options: Any) -> tuple[Hashable, ...]:
    if not isinstance(options, Iterable):
        raise Refusal(f"decide() takes a list of options, not {options!r}.")
    offered = tuple(options)
    if not offered:
        raise Refusal("decide() was given no options. Call it only when there is a move to make.")
    if not _PLAIN.issuperset(map(type, offered)):
        for option in offered:
            try:
                hash(option)
                as_outcome(option)
            except (TypeError, BadOutcome):
                raise Refusal(
                    f"the option {option!r} cannot be hashed and compared by its value. Offer "
                    "numbers, strings or tuples, such as a name or a place in a list."
                ) from None
    if isinstance(options, set | frozenset):  # whose order changes from run to run
        try:
            return tuple(sorted(offered))
        except TypeError:
            return tuple(sorted(offered, key=repr))
    return offered


def _frozen(value: Any) -> Hashable:
    try:
        return as_outcome(value)
    except BadOutcome:
        raise Refusal(
            f"seeing= cannot show {value!r}, which is not compared by its value. Show numbers, "
            "strings, or lists, sets, dicts and tuples of them."
        ) from None
