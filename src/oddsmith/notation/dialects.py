"""How Roll20, Foundry VTT and Avrae spell their modifiers, and where their meanings part."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from oddsmith.notation.syntax import Action, Selector

_COMPARE = r"(?:[<>]=?|=)\s*-?\d+"
# What may follow a word.
_NOTHING = ""
_COUNT = r"(?:\s*\d+)?"
_NUMBER = r"\s*\d+"
_TEST = rf"\s*(?:{_COMPARE}|\d+)"
_ANY_TEST = rf"(?:{_TEST})?"
_CAPPED_TEST = rf"(?:\d+{_COMPARE}|{_TEST})?"
_SELECTOR = rf"(?:{_TEST}|\s*[hl]{_COUNT})"
# In d20>1d6 the 1 starts another roll, so the sign compares two totals.
_TARGET = rf"{_COMPARE}(?![\d.]|\s*d\s*[\d%f(])"


@dataclass(frozen=True)
class Word:
    action: Action
    argument: str
    sign: str = "="  # of a bare number after the word
    default: Selector | None = None


def _ranked(action: Action, sign: str) -> Word:
    return Word(action, _COUNT, sign, Selector(sign, 1))


def _tested(action: Action, default: str) -> Word:
    return Word(action, _ANY_TEST, default=Selector(default))


_KEEP_AND_DROP = {
    "k": _ranked(Action.KEEP, "h"),
    "kh": _ranked(Action.KEEP, "h"),
    "kl": _ranked(Action.KEEP, "l"),
    "d": _ranked(Action.DROP, "l"),
    "dl": _ranked(Action.DROP, "l"),
    "dh": _ranked(Action.DROP, "h"),
}
_ROLL20_WORDS = {
    **_KEEP_AND_DROP,
    "!": _tested(Action.EXPLODE, "top"),
    "!!": _tested(Action.COMPOUND, "top"),
    "!p": _tested(Action.PENETRATE, "top"),
    "r": _tested(Action.REROLL, "bottom"),
    "ro": _tested(Action.REROLL_ONCE, "bottom"),
    "": Word(Action.COUNT, _TARGET),
    "f": Word(Action.COUNT_DOWN, _TEST),
    **dict.fromkeys(["cs", "cf"], _tested(Action.DISPLAY, "top")),
    **dict.fromkeys(["s", "sa", "sd"], Word(Action.DISPLAY, _NOTHING, default=Selector("top"))),
}
_FOUNDRY_WORDS = {
    **_KEEP_AND_DROP,
    "x": Word(Action.EXPLODE, _CAPPED_TEST, default=Selector("top")),
    "xo": Word(Action.EXPLODE_ONCE, _CAPPED_TEST, default=Selector("top")),
    "r": Word(Action.REROLL_ONCE, _CAPPED_TEST, default=Selector("=", 1)),
    "rr": Word(Action.REROLL, _CAPPED_TEST, default=Selector("=", 1)),
    "min": Word(Action.CLAMP, _NUMBER, "<"),
    "max": Word(Action.CLAMP, _NUMBER, ">"),
    "cs": _tested(Action.COUNT, "top"),
    "cf": Word(Action.COUNT_FAILURES, _ANY_TEST, default=Selector("=", 1)),
    "df": _tested(Action.DEDUCT, "failed"),
    "sf": _tested(Action.SUBTRACT, "failed"),
    "even": Word(Action.COUNT, _NOTHING, default=Selector("parity", 0)),
    "odd": Word(Action.COUNT, _NOTHING, default=Selector("parity", 1)),
}
_AVRAE_WORDS = {
    "k": Word(Action.KEEP, _SELECTOR),
    "p": Word(Action.DROP, _SELECTOR),
    "e": Word(Action.EXPLODE, _TEST),
    "rr": Word(Action.REROLL, _TEST),
    "ro": Word(Action.REROLL_ONCE, _SELECTOR),
    "ra": Word(Action.ADD_ONE, _SELECTOR),
    "mi": Word(Action.CLAMP, _NUMBER, "<"),
    "ma": Word(Action.CLAMP, _NUMBER, ">"),
}


@dataclass(frozen=True, eq=False)
class Dialect:
    title: str
    words: Mapping[str, Word]
    examples: str

    @cached_property
    def spellings(self) -> str:
        """A regular expression for any one word of the notation."""
        words = [*self.words, "d", "f", "h", "l", "floor", "ceil", "round", "abs", "min", "max"]
        return "|".join(sorted(filter(str.isalpha, words), key=len, reverse=True))

    @cached_property
    def pattern(self) -> str:
        """A regular expression for one modifier."""
        return self.pattern_of(ALL_WORDS)

    def pattern_of(self, words: Iterable[str]) -> str:
        """The same for only some of `ALL_WORDS`, which is quicker to compile."""
        # Without this, Roll20 would take Foundry's rr2 for r and then r2.
        foreign = [word for word in ("rr", "ro") if word not in self.words]
        spellings = [
            re.escape(word) + self.words[word].argument for word in words if word in self.words
        ]
        banned = "|".join([r"(?<=\s)!=", *foreign])
        return f"(?!{banned})(?:{'|'.join(spellings) or '(?!)'})"


ROLL20 = Dialect("Roll20", _ROLL20_WORDS, "kh3, dl1, !, !!, r1, ro<2 or >5")
FOUNDRY = Dialect("Foundry", _FOUNDRY_WORDS, "kh3, dl1, x, r1, rr<3, min2 or cs>4")
AVRAE = Dialect("Avrae", _AVRAE_WORDS, "kh3, pl1, e6, rr1, ro<3 or mi2")
DIALECTS = {"roll20": ROLL20, "foundry": FOUNDRY, "avrae": AVRAE}

ALL_WORDS = sorted(
    {word for dialect in DIALECTS.values() for word in dialect.words},
    key=lambda word: (-len(word), word),
)
