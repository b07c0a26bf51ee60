"""Turns text into a syntax tree, settling what the dialect means and noting where others differ."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import Any

from oddsmith.errors import TooLargeError
from oddsmith.notation.custom import read_faces
from oddsmith.notation.dialects import ALL_WORDS, AVRAE, FOUNDRY, ROLL20, Dialect
from oddsmith.notation.modifiers import arranged, read_modifier
from oddsmith.notation.remarks import notes_on_comment, phrase
from oddsmith.notation.syntax import (
    COMPARISONS,
    COUNTING,
    ROLLING,
    Action,
    Dice,
    Fault,
    Group,
    Modifier,
    Node,
    Number,
    Operation,
    Selector,
    Value,
)

MOST_CHARACTERS = 500
MOST_NESTING = 20
MOST_OPERATIONS = 100

_LOOKALIKES = dict(zip("−–—‐‑×·∗÷⁄", "-----***//", strict=True))
_LIGATURES = {"≥": ">=", "≤": "<=", "≠": "!="}
_PLAIN_DICE = re.compile(r"([0-9]+)?d([0-9]+)")


def read(text: str, dialect: Dialect) -> tuple[Node, list[str]]:
    """The tree of `text`, which `spelled_out` has been over, and notes on how it was read."""
    _check_size(text)
    said = phrase(text, dialect)
    plain = "".join(map(_plain, said.roll))
    if not plain.strip():
        raise Fault(0, "there is nothing to roll. Write dice such as 2d6+3.")
    reader = _Reader(dialect, text, notes_on_comment(said, dialect))
    # Loading Lark takes far longer than most rolls do, and one term alone needs no grammar.
    tree = reader.lone_dice(plain)
    if tree is None:
        from oddsmith.notation.grammar import parse

        tree = reader.node(parse(plain, dialect))
    if dialect is AVRAE and re.search(r"(?<!/)/(?!/)|\.", re.sub(r"\[.*?\]|d *\{.*?\}", "", plain)):
        reader.notes.append("Avrae cuts the final total to a whole number; the others do not.")
        tree = Operation(0, "trunc", (tree,))
    return tree, list(dict.fromkeys(reader.notes))


def spelled_out(text: str) -> str:
    """The text with ≥, ≤ and ≠ as two characters, so that later steps keep every position."""
    return text.translate(str.maketrans(_LIGATURES))


def _plain(character: str) -> str:
    if character.isspace() or unicodedata.category(character) == "Cf":
        return " "
    if "！" <= character <= "～":  # the full-width forms that East Asian keyboards type
        character = unicodedata.normalize("NFKC", character)
    return character.lower() if character.isascii() else _LOOKALIKES.get(character, "?")


def _check_size(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        problem = f"the text is longer than {MOST_CHARACTERS} characters. Shorten it."
        raise Fault(MOST_CHARACTERS, problem, TooLargeError)
    depths = accumulate((c in "({") - (c in ")}") for c in map(_plain, text))
    for at, depth in enumerate(depths):
        if depth > MOST_NESTING:
            problem = f"brackets nest more than {MOST_NESTING} deep. Remove some."
            raise Fault(at, problem, TooLargeError)


class _Reader:
    """Has a method for each rule of the grammar. Parts are Lark's trees and tokens."""

    def __init__(self, dialect: Dialect, text: str, notes: list[str]) -> None:
        self.dialect, self.text, self.notes = dialect, text, notes
        self.operations = 0

    def node(self, part: Any) -> Node:
        if isinstance(part, str):
            return self.number(part)
        self.operations += part.data in ("binary", "unary")
        if self.operations > MOST_OPERATIONS:
            problem = f"there are more than {MOST_OPERATIONS} signs. Combine like dice, as in 3d6."
            raise Fault(0, problem, TooLargeError)
        node: Node = getattr(self, part.data)(*part.children)
        return node

    def number(self, token: Any) -> Node:
        value = Fraction(str(token))
        return Number(token.start_pos, value.numerator if value.denominator == 1 else value)

    def unary(self, sign: Any, operand: Any) -> Node:
        node = self.node(operand)
        return Operation(sign.start_pos, "negative", (node,)) if sign == "-" else node

    def binary(self, first: Any, sign: Any, second: Any) -> Node:
        left, right, name = self.node(first), self.node(second), str(sign).replace("^", "**")
        if name in ("<", ">") and self.dialect is ROLL20:
            name += "="
            self.notes.append(f"Roll20's {sign} means {name}; in Foundry and Avrae it is strict.")
        elif name in COMPARISONS and self.dialect is not ROLL20:
            attached = isinstance(left, Dice) and self.text[sign.start_pos - 1].isalnum()
            if attached and self.dialect is FOUNDRY:
                raise Fault(
                    sign.start_pos,
                    f"Foundry ignores a {sign} straight after dice. To count dice, write cs{sign}; "
                    "to compare their total, put them in brackets.",
                )
            if isinstance(left, Dice) and not _is_tree(first, "brackets"):
                self.notes.append(f"{sign} compares the total; Roll20 would count the dice.")
            if name in ("<", ">"):
                self.notes.append(f"{sign} is strict; in Roll20 it would mean {sign}=.")
        elif name == "%" and self.dialect is not AVRAE:
            name = "remainder"
        elif name in ("+", "-") and self.dialect is ROLL20 and not _is_tree(second, "brackets"):
            _refuse_mixed_counting(left, right)
        return Operation(sign.start_pos, name, (left, right))

    def call(self, name: Any, *arguments: Any) -> Node:
        if name not in ("min", "max") and len(arguments) > 1:
            raise Fault(name.start_pos, f"{name}() takes one value, as in {name}(d6/2).")
        return Operation(name.start_pos, str(name), tuple(map(self.node, arguments)))

    def brackets(self, opening: Any, *inside: Any) -> Node:
        members = tuple(self.node(part) for part in inside if part != ",")
        return members[0] if len(inside) == 1 else Group(opening.start_pos, members, ())

    def group(self, brace: Any, *members: Any) -> Node:
        return Group(brace.start_pos, tuple(map(self.node, members)), ())

    def dice(self, *parts: Any) -> Node:
        *counted, d, sides = parts
        count = self.node(counted[0]) if counted else Number(d.start_pos, 1)
        at = count.at if isinstance(count, Number) else d.start_pos
        if getattr(sides, "type", None) == "FACES":
            listed = self.text[sides.start_pos + 1 : sides.end_pos - 1]
            return read_faces(at, count, listed, sides.start_pos)
        if sides == "f":
            return Dice(at, count, (-1, 0, 1), ())
        if sides != "%":
            return Dice(at, count, self.node(sides), ())
        if self.dialect is AVRAE:
            self.notes.append("Avrae's d% is the tens die, 0 to 90; elsewhere it is d100.")
            return Dice(at, count, tuple(range(0, 100, 10)), ())
        return Dice(at, count, tuple(range(1, 101)), ())

    def modified(self, part: Any, last: Any) -> Node:
        tokens = [last]
        while _is_tree(part, "modified"):
            part, token = part.children
            tokens.insert(0, token)
        target = self.node(part)
        written = [(str(token), token.start_pos) for token in tokens]
        if _is_tree(part, "dice") and isinstance(target, Dice):
            return self.with_modifiers(target, written)
        modifiers = self.modifiers(written)
        for modifier in modifiers:
            if modifier.action in ROLLING or modifier.action is Action.CLAMP:
                raise Fault(modifier.at, "a group can only keep, drop or count. Move this inside.")
        if not isinstance(target, Dice | Group):
            return Group(target.at, (target,), modifiers)
        if _is_tree(part, "group") and self.dialect is ROLL20 and isinstance(target, Group):
            if len(target.members) == 1:
                return self.lone_sub_roll(target, modifiers)
        elif self.dialect is FOUNDRY and isinstance(target, Group) and len(target.members) == 1:
            self.notes.append("Foundry takes {...} as one total; Roll20 would look at each die.")
        return replace(target, modifiers=target.modifiers + modifiers)

    def modifiers(self, written: list[tuple[str, int]]) -> tuple[Modifier, ...]:
        found = [read_modifier(text, at, self.dialect, self.notes) for text, at in written]
        return arranged(found, self.dialect, self.notes)

    def with_modifiers(self, dice: Dice, written: list[tuple[str, int]]) -> Dice:
        self.notes += [
            f"{text} counts the dice that pass. To compare their total, as Avrae would, put the "
            f"dice in brackets: (...){text}."
            for text, _ in written
            if text[0] in "<>="
        ]
        return replace(dice, modifiers=self.modifiers(written))

    def lone_dice(self, text: str) -> Node | None:
        """The dice, if the text is nothing but some dice and their modifiers."""
        if not (start := _PLAIN_DICE.match(text)):
            return None
        written, at = [], start.end()
        while at < len(text):
            words = [word for word in ALL_WORDS if text.startswith(word, at)]
            if not (modifier := re.compile(self.dialect.pattern_of(words)).match(text, at)):
                return None
            written.append((modifier[0], at))
            at = modifier.end()
        count, sides = Number(0, int(start[1] or 1)), Number(start.start(2), int(start[2]))
        return self.with_modifiers(Dice(0, count, sides, ()), written)

    def lone_sub_roll(self, group: Group, modifiers: tuple[Modifier, ...]) -> Node:
        """Roll20's {4d6+3d8}k4 and {3d20+5}>21, which look at each die and not at the total."""
        terms = list(_terms(group.members[0]))
        dice = tuple(term for term in terms if isinstance(term, Dice))
        bonus = sum(term.value for term in terms if isinstance(term, Number))
        counts = any(modifier.action in COUNTING for modifier in modifiers)
        if (
            not all(isinstance(term, Dice | Number) for term in terms)
            or any(m.action in COUNTING for term in dice for m in term.modifiers)
            or (len(dice) > 1 and counts and bonus)
            or (len(dice) > 1 and any(m.action not in ROLLING for d in dice for m in d.modifiers))
            or not dice
        ):
            raise Fault(
                group.at,
                "with no comma, braces look at each die, so they take only a sum of dice and "
                "numbers. To compare the total, use round brackets, as in (2*d6)>7.",
            )
        self.notes.append("With no comma, Roll20's {...} looks at each die and not at the total.")
        if counts:
            modifiers = tuple(_lowered(modifier, bonus) for modifier in modifiers)
        pool = Group(group.at, dice, modifiers, pooled=True)
        return pool if counts else Operation(group.at, "+", (pool, Number(group.at, bonus)))


def _is_tree(part: Any, rule: str) -> bool:
    return getattr(part, "data", None) == rule


def _terms(node: Node) -> Iterator[Node]:
    """The parts that are added together, with a subtracted number as a negative one."""
    match node:
        case Operation(name="+", operands=(left, right)):
            yield from _terms(left)
            yield from _terms(right)
        case Operation(name="-", operands=(left, Number(at, value))):
            yield from _terms(left)
            yield Number(at, -value)
        case _:
            yield node


def _lowered(modifier: Modifier, bonus: Value) -> Modifier:
    """The same test for dice that have not had the bonus added."""
    if modifier.action not in COUNTING:
        return modifier
    selectors = tuple(Selector(s.sign, s.number - bonus) for s in modifier.selectors)
    return replace(modifier, selectors=selectors)


def _refuse_mixed_counting(left: Node, right: Node) -> None:
    """In d20+d4>15 the target belongs to the d4 alone, which is never what was meant."""

    def targets(node: Node) -> list[Modifier]:
        modifiers = node.modifiers if isinstance(node, Dice) else ()
        return [modifier for modifier in modifiers if modifier.action is Action.COUNT]

    def sums_dice(node: Node) -> bool:
        if isinstance(node, Operation):
            return any(map(sums_dice, node.operands))
        return isinstance(node, Dice) and not targets(node)

    if targets(right) and sums_dice(left):
        raise Fault(
            targets(right)[0].at,
            "this counts successes on the last dice alone, and adds them to a sum. To compare "
            "the total, put it in brackets, as in (d20+d4)>=15.",
        )
