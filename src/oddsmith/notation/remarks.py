"""The words round a roll: a label before it, and a comment after it."""

import re
from dataclasses import dataclass

from oddsmith.notation.dialects import AVRAE, DIALECTS, FOUNDRY, ROLL20, Dialect
from oddsmith.notation.syntax import Fault

_LABEL = re.compile(r"(?!.*d\d[^:]*#.*:)((?:[^:\[]|\[[^\[\]]*\])*):")
_ENCLOSED = re.compile(r"\[[^\[\]]*\]|(?<=d)\s*\{[^{}]*\}", re.I)
_WORD_AFTER_ROLL = re.compile(r"(?<=[\w)}\]%!])\s+([^\W\d_]+)")
_CHAT_COMMAND = re.compile(r"\s*[/!](roll|gmroll|gr|r)\b", re.I)
_MORE_ROLL = re.compile(r"(?<![a-z])d\d|[-+*/<>=]\s*\d", re.I)


@dataclass(frozen=True)
class Phrase:
    """A text in its parts. `roll` has spaces for what came before it, so positions hold."""

    label: str
    roll: str
    comment: str


def phrase(text: str, dialect: Dialect) -> Phrase:
    """Split "Sword: 1d20+5 to hit". Foundry's comments start with #, and any others may."""
    label = _LABEL.match(text)
    start = label.end() if label else 0
    if command := _CHAT_COMMAND.match(text, start):
        start = command.end()
    roll = text[start:].rjust(len(text))
    bare = _masked(roll)
    stops = [bare.index("#") if "#" in bare else len(text)]
    for word in _WORD_AFTER_ROLL.finditer(bare) if dialect is not FOUNDRY else ():
        spelt = (re.fullmatch(f"(?:{d.spellings})++", word[1].lower()) for d in DIALECTS.values())
        if not any(spelt):
            stops.append(word.start(1))
    stop = min(stops)
    return Phrase(label[1].strip() if label else "", roll[:stop], text[stop:])


def notes_on_comment(said: Phrase, dialect: Dialect) -> list[str]:
    """Say what was left out, and refuse a comment that may have been meant to count."""
    comment, at = said.comment.strip(), len(said.roll)
    if not comment or comment.startswith("#"):
        return []
    if _MORE_ROLL.search(comment):
        raise Fault(
            at,
            "these words start a comment, but more of a roll follows. Put words in square "
            "brackets, as in 2d6[fire] + 3, or start the comment with #.",
        )
    if dialect is AVRAE and re.search(r"\b(adv|dis)\b", comment):
        raise Fault(at, "write advantage as 2d20kh1, and disadvantage as 2d20kl1.")
    return [f"{comment!r} is taken as a comment, and changes nothing."]


def as_read(text: str, dialect: Dialect) -> str:
    """The roll without its label, and with Roll20's < and > written as what they mean.

    >>> as_read("Duel: (d20+5) > (d20+3)[a<b]", ROLL20)
    '(d20+5) >= (d20+3)[a<b]'
    """
    said = phrase(text, dialect)
    signs = re.finditer(r"[<>＜＞](?![=＝])", _masked(said.roll)) if dialect is ROLL20 else ()
    strict = {sign.start() for sign in signs}
    return (
        "".join(c + "=" * (i in strict) for i, c in enumerate(said.roll)) + said.comment
    ).strip()


def _masked(roll: str) -> str:
    """The roll with a bracket for each character of a [label] or of a die's {faces}."""
    return _ENCLOSED.sub(lambda found: "]" * len(found[0]), roll)
