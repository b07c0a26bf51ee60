"""The results of one call, and the place in the code that asks for them."""

from typing import Any, TypeAlias

from oddsmith.solver.facts.draws import Draw
from oddsmith.solver.lowering.segments.flow import Node
from oddsmith.solver.paths.assumptions import FailedAssumptions
from oddsmith.solver.paths.options import Options
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.states.thawing import Key

MISSING, NEVER_ENDS, REJECTED = "missing", "never ends", "rejected"

Losses: TypeAlias = dict[str, Weight]
"""The probability that gives no result, by the three reasons above."""
Endings: TypeAlias = tuple[dict[Key, Weight], Losses]
"""The probability of each result of a call. A key holds the caller's objects and then the value."""


class CallResult:
    """The branches of a call.

    If it is `plain`, the call changes nothing and each branch is an immutable value. Otherwise
    each is a key, to be thawed afresh for every game that takes it.
    """

    __slots__ = ("branches", "final", "lost", "plain", "size")

    def __init__(self, branches: Options, lost: Losses, *, plain: bool = True) -> None:
        self.branches, self.lost, self.plain = branches, tuple(lost.items()), plain
        self.size = len(branches)
        self.final = True  # and not one round in the solving of a recursion

    @property
    def missing(self) -> float:
        return float(dict(self.lost).get(MISSING, 0))


class Site:
    """A `Draw` in generated code. `touched` are the places of the live variables that it reads."""

    node: Node
    live: tuple[str, ...]
    """The variables that are read after the call."""

    def __init__(
        self,
        draw: Draw | None,
        failed: FailedAssumptions,
        touched: tuple[int, ...],
        *,
        guarded: bool,
    ) -> None:
        step = draw or Draw
        self.keywords, self.reads, self.array_reads = step.keywords, step.reads, step.array_reads
        self.line = draw.lineno if draw else 0
        self.file = ""
        self.copies = self.copy_work = 0
        """How often the variables were copied here, and the extra work of a recent copy."""
        self.failed, self.touched, self.guarded = failed, touched, guarded
        self.known: dict[tuple[type, ...], dict[Any, CallResult]] = {}
        """Plain tables by the types of the arguments, and then by callee and arguments."""
