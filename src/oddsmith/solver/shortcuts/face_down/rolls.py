"""Many rolls of one die: left face down, counted, or listed in every order."""

from dataclasses import dataclass
from math import comb

from oddsmith.solver.facts.reads import MAPPED, ORDER, Reads, conditions, reads_order
from oddsmith.solver.lowering.segments.call_sites import Site
from oddsmith.solver.paths.options import Options
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.shortcuts.face_down.decks import LazyDeck
from oddsmith.solver.shortcuts.face_down.piles import Die
from oddsmith.solver.shortcuts.repeats import in_order, repeated
from oddsmith.solver.states.freezing import Freezer, Memo
from oddsmith.solver.states.thawing import Frozen

_FEW_ROLLS, _FEW_ORDERS = 500, 50_000


@dataclass(frozen=True, eq=False)
class Rolls:
    """`n` rolls of a die that are yet to be made, as a value that games can share."""

    chooser: Chooser
    die: Options
    n: int

    def face_down(self) -> LazyDeck:
        """A new list of the rolls."""
        faces = tuple(face for (face,), _ in self.die)
        pile = Die(self.chooser, faces, (chance for _, chance in self.die))
        return LazyDeck(self.chooser, pile.places(self.n))

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        return freezer.share(self)


def left_face_down(chooser: Chooser, die: Options, n: int, reads: Reads) -> Rolls | None:
    """The rolls, unmade, if the rules are likely to tell fewer cases apart than there are now."""
    if not chooser.assumptions.shortcuts.allows("face_down") or not all(face for face, _ in die):
        return None
    ordered = reads_order(reads, [face for (face,), _ in die])
    if MAPPED <= reads - conditions(reads) <= MAPPED | ORDER:
        many = (len(die) ** min(n, 64) if ordered else comb(len(die) + n - 1, n)) > _FEW_ROLLS
    else:
        many = ordered and len(die) ** min(n, 64) > _FEW_ORDERS
    return Rolls(chooser, die, n) if many else None


def rolled(chooser: Chooser, die: Options, n: int, site: Site, *, kept: bool) -> Options:
    """The results of `n` rolls. Those that are `kept` as a list may be left face down."""
    if kept and (unmade := left_face_down(chooser, die, n, site.reads)):
        chooser.assumptions.shortcuts.count("face_down", site.file, site.line)
        return [(unmade, chooser.numbers.one)]
    return repeated(chooser, die, n, site.reads) or in_order(chooser, die, n)
