"""Where a chain is: after some steps, and in the long run."""

from oddsmith import markov
from oddsmith.chain.space import Space
from oddsmith.dist import Dist, solved


def after(space: Space, steps: int, fractions: bool) -> Dist:
    """Only the states within `steps` of the start are looked for, so they need not run out."""
    if not space.grow(depth=steps):
        raise space.too_large()
    mass = markov.advance(space.chain(), 0, steps, fractions=fractions)
    return solved({space.states[i]: p for i, p in mass.items()}, states=len(space.states))


def long_run(space: Space, fractions: bool, tolerance: float) -> Dist:
    """The share of all time that is spent in each state."""
    # Given all time, a chain crosses any barrier, so an early cut must be one no float can see.
    for negligible in space.stages(0 if fractions else tolerance, at_first=1e-300):
        if space.complete:
            break
        if (dist := _near_the_start(space, negligible, tolerance)) is not None:
            return dist
    classes = markov.closed_classes(space.chain(), 0, fractions=fractions)
    notes = []
    if len(classes) > 1:
        notes.append(
            f"A game settles for good into one of {len(classes):,} separate sets of states. "
            "These shares are the average over games, and no single game shows them."
        )
    shares = {space.states[i]: caught * p for caught, within in classes for i, p in within.items()}
    return solved(shares, notes=notes, states=space.known)


def _near_the_start(space: Space, negligible: float, tolerance: float) -> Dist | None:
    """The long run of a chain whose states do not run out, if it hardly ever strays far.

    The moves out of the known states are dropped, which walls the chain in. It must then spend a
    negligible share of its time in the half of them that lies next to the wall.
    """
    known, chain = space.known, space.chain()
    fate = markov.absorb(chain, 0)
    if fate.traps and sum(fate.ends.values()) > negligible:
        return None  # a wall would send back to a trap what in truth may escape for good
    walled = markov.within(chain, known)
    shares = markov.long_run(walled, 0)
    # Both ends of a move through the wall count as far, however early the nearer was found.
    far = (i for i in shares if i >= known / 2 or walled.width(i) < chain.width(i))
    if sum(shares[i] for i in far) > negligible:
        return None
    missing = 0.0
    for state in sorted(shares, key=shares.__getitem__):
        if missing + shares[state] > tolerance:
            break
        missing += shares.pop(state)
    note = (
        f"The states did not run out. This is the long run on the {known:,} nearest to the start, "
        "and assumes that the chain returns from beyond them."
    )
    return solved(
        {space.states[i]: p for i, p in shares.items()}, missing=missing, notes=[note], states=known
    )
