"""Dice notation as Roll20, Foundry VTT and Avrae read it."""

from oddsmith.dist import Dist, solved
from oddsmith.errors import InputError
from oddsmith.notation.custom import symbol_totals
from oddsmith.notation.dialects import DIALECTS
from oddsmith.notation.evaluation import Evaluation
from oddsmith.notation.reading import read, spelled_out
from oddsmith.notation.syntax import Fault

__all__ = ["dice"]


def dice(text: str, *, dialect: str = "roll20", fractions: bool = False) -> Dist:
    """The exact distribution of a roll written in dice notation.

    `dialect` is "roll20", "foundry" or "avrae". Where they disagree, the result's `notes` say how
    the text was read. The tail of an explosion is cut off, and its chance is in `missing`.

    >>> round(dice("4d6kh3").mean(), 4)
    12.2446
    >>> dice("2d6+3", fractions=True)[10]
    Fraction(1, 6)
    >>> dice("d4r1", dialect="foundry")
    Dist({1: 0.0625, 2: 0.3125, 3: 0.3125, 4: 0.3125})
    >>> dice("2d{hit, hit + crit, blank, blank}")[{"hit": 2, "crit": 1}]
    0.125
    """
    if not isinstance(text, str):
        raise InputError(f"dice({text!r}): give the roll as text, such as '2d6+3'.")
    speaker = DIALECTS.get(str(dialect).lower())
    if speaker is None:
        raise InputError(f"There is no dialect {dialect!r}. Choose from {', '.join(DIALECTS)}.")
    text = spelled_out(text)
    evaluation = Evaluation(fractions, speaker)
    try:
        tree, notes = read(text, speaker)
        symbols = symbol_totals(tree, evaluation.count, evaluation.one)
        result = evaluation.of(tree) if symbols is None else symbols
    except Fault as fault:
        raise fault.shown_in(text) from None
    if symbols is None and not fractions and set(map(type, result)) - {int}:
        result = result.map(lambda value: value if type(value) is int else float(value))
    notes += dict.fromkeys(evaluation.notes)
    return solved(dict(result.items()), missing=result.missing, notes=notes) if notes else result
