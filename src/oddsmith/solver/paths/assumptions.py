"""What the engine has learnt about a model by trying: each shortcut is taken until it fails."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from types import CodeType
from typing import TYPE_CHECKING, Any, NoReturn

from oddsmith.solver.paths.signals import Retry
from oddsmith.solver.shortcuts.catalog import Place, Shortcuts

if TYPE_CHECKING:
    from oddsmith.solver.shortcuts.face_down.card_classes import CardClass


@dataclass
class FailedAssumptions:
    """The lines of one function at which a first guess was wrong."""

    drawing: set[int] = field(default_factory=set)
    """Lines that draw, though they do not seem to."""
    endless: set[int] = field(default_factory=set)
    """`for` loops over something that may never run out."""
    trays: set[int] = field(default_factory=set)
    """Lines that have met a tray."""
    filling: dict[int, bool] = field(default_factory=dict)
    """Loops whose lists have taken many values, and whether those were kept in one order."""
    withdrawn: set[tuple[str, int]] = field(default_factory=set)
    """Shortcuts, by name and line, whose conditions did not hold."""
    needs_replay: bool = False
    """Whether the function can only be re-run path by path."""

    def withdraw(self, shortcut: str, line: int) -> NoReturn:
        """Have the function solved again, without a shortcut on that line."""
        self.withdrawn.add((shortcut, line))
        raise Retry


@dataclass
class CardAssumptions:
    """How much of its face-down cards the model has been seen to look at."""

    looked_at_again: set[int] = field(default_factory=set)
    """Lines that must not forget which cards they summarised."""
    classes: dict[Hashable, Hashable] = field(default_factory=dict)
    """What has told each card from others so far."""
    splits: int = 0
    known_classes: dict[Hashable, "CardClass"] = field(default_factory=dict)
    last_seen: "tuple[CardClass, tuple[Any, ...]] | None" = None
    """The class and the values of the last stand-in, to blame should a library reject one."""


@dataclass
class TrayAssumptions:
    """What the model has been seen to do with its trays."""

    makers: set[Place] = field(default_factory=set)
    """Lines that have made one, and so make one for a few rolls too."""
    listed: dict[Place, float] = field(default_factory=dict)
    """Lines that must not make one for up to so many rolls."""
    asked_again: bool = False
    """Whether it went on to read a tray whose total was drawn and not remembered."""


@dataclass
class Assumptions:
    """The settings of one attempt at a model."""

    tolerance: float
    """The most probability that any one loop may leave unexplored."""
    depth: int = 48
    """How deep a recursion is followed."""
    needs_fractions: bool = False
    """Whether a loop is left only by chances that are too small for floats."""
    shortcuts: Shortcuts = field(default_factory=Shortcuts)
    cards: CardAssumptions = field(default_factory=CardAssumptions)
    trays: TrayAssumptions = field(default_factory=TrayAssumptions)
    changed: set[object] = field(default_factory=set)
    """Shared values and variables that a game changes, and that so belong to its state."""
    failed: defaultdict[CodeType, FailedAssumptions] = field(
        default_factory=lambda: defaultdict(FailedAssumptions)
    )
