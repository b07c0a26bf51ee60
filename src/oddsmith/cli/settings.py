"""Reads the values typed after `--set`, `--case`, `--sweep`, `--vary`, `--target` and the like."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Number
from typing import Any

from oddsmith.dist.studies.target import Target
from oddsmith.errors import InputError

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s*:\s*({_NUMBER}))?")
_CASE = re.compile(r"(?:(.*?):\s*(?=\w+\s*=|$))?(.*)", re.S)
_WORDS = {"true": True, "false": False, "none": None}
_LONGEST_RANGE = 100_000

Defaults = Mapping[str, Any]
"""The value that each parameter has so far, which says what kind of value it takes."""


def read_settings(defaults: Defaults, flag: str, texts: Sequence[str]) -> dict[str, Any]:
    """`name=value` pairs as parameters."""
    return {
        name: _value(text, defaults.get(name), where) for name, text, where in _pairs(flag, texts)
    }


def read_case(defaults: Defaults, text: str) -> tuple[str, dict[str, Any]]:
    """`Rogue: bonus=7, dice=3` as a label, which may be empty, and parameters."""
    label, listed = _CASE.findall(text.strip())[0]
    pairs = re.split(r"[,\s]+(?=\w+\s*=)", listed) if listed else []
    return label.strip(), read_settings(defaults, "--case", pairs)


def read_position(text: str) -> tuple[list[Any], dict[str, Any]]:
    """`40, 18` or `score=40, pot=18` as values in order, and values by name."""
    values, named = [], {}
    for part in _split(text):
        name, equals, value = (piece.strip() for piece in part.rpartition("="))
        if not value or (equals and not name) or name in named:
            raise InputError(
                f"--advise {text}: write each thing seen once, as in score=40, pot=18."
            )
        if equals:
            named[name] = _seen(value)
        else:
            values.append(_seen(value))
    return values, named


def _seen(text: str) -> Any:
    """A value, in whose lists a word needs no quotes."""
    value = _value(text, None, "--advise")
    if value == text and text[0] + text[-1] in ("[]", "()", "{}"):
        return [_seen(part) for part in _split(text[1:-1])]
    return value


def read_grid(
    defaults: Defaults, texts: Sequence[str], flag: str = "--sweep"
) -> dict[str, list[Any]]:
    """`name=1..10`, `name=0..1:0.1` and `name=a,b,c` as a grid. A search picks its own step."""
    grid = {}
    for name, text, where in _pairs(flag, texts):
        values: list[Any] = []
        default = defaults.get(name)
        for part in _split(text):
            if found := _RANGE.fullmatch(part):
                first, last, step = found.groups()
                if (
                    flag == "--search"
                    and not step
                    and ("." in first + last or type(default) is float)
                ):
                    step = f"{Decimal(10) ** ((Decimal(last) - Decimal(first)).adjusted() - 3):f}"
                values += _range(first, last, step, where)
            elif ".." in part and not isinstance(default, str):
                raise InputError(f"{where}: write a range as 1..10, or with a step as 0..1:0.1.")
            else:
                values.append(_value(part, default, where))
        grid[name] = values
    return grid


def read_vary(defaults: Defaults, texts: Sequence[str], every: Sequence[str]) -> dict[str, Any]:
    """`all`, `a,b`, `a=20%`, `a=3..9` and `a=axe,bow` as a share or two values for each name."""
    vary: dict[str, Any] = {}
    for text in texts:
        names, _, how = (part.strip() for part in text.partition("="))
        ends = _split(how.replace("..", ","))
        is_share = re.fullmatch(rf"{_NUMBER}\s*%", how)
        if not names or (how and not is_share and (len(ends) != 2 or ":" in ends[1])):
            raise InputError(f"--vary {text}: write all, a name, name=20% or name=LOW..HIGH.")
        for name in every if names == "all" and names not in defaults else _split(names):
            if len(ends) == 2:
                vary[name] = [_value(end, defaults.get(name), f"--vary {text}") for end in ends]
            else:
                vary[name] = _number(how) if how else None
    return vary


def read_target(text: str) -> Target:
    """max, min, or a number or a percentage: after `<=`, if the statistic is to fall to it."""
    if text.strip().lower() in ("max", "min"):
        return Target.of(text.strip().lower())
    found = re.fullmatch(rf"([<>]=)?\s*({_NUMBER}(?:e-?\d\d?)?\s*%?)", text.strip())
    if not found:
        raise InputError(f"--target {text}: give a number such as 0.9 or 90%, '<=10%', max or min.")
    return Target(_number(found[2]), falls=found[1] == "<=")


def _pairs(flag: str, texts: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Each parameter's name, the text of its value, and how to name it in an error."""
    seen = set()
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name.isidentifier() or not value:
            raise InputError(f"{flag} {text}: write it as name=value, with no spaces.")
        if name in seen:
            several = " For several settings, use --case or --sweep." * (
                flag in ("--set", "--versus")
            )
            raise InputError(f"{flag} {text}: {name} is given twice. Keep one.{several}")
        seen.add(name)
        yield name, value, f"{flag} {text}"


def _split(text: str) -> list[str]:
    """The parts between commas, but for commas in brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


def _range(low: str, high: str, by: str | None, where: str) -> list[Any]:
    first, last, step = Decimal(low), Decimal(high), Decimal(by or 1)
    whole = "." not in f"{low}{high}{by}"
    if not whole and not by:
        raise InputError(f"{where}: a range of decimals needs its step, as in 0..1:0.1.")
    if step <= 0 or last < first:
        raise InputError(f"{where}: a range runs from low to high, by a step above 0.")
    if (last - first) / step >= _LONGEST_RANGE:
        raise InputError(f"{where}: that is over {_LONGEST_RANGE:,} values. Take larger steps.")
    values = (first + i * step for i in range(int((last - first) / step) + 1))
    return [int(value) if whole else float(value) for value in values]


def _number(text: str) -> float:
    return float(Decimal(text[:-1]) / 100) if text.endswith("%") else float(text)


def _value(text: str, default: Any, where: str) -> Any:
    """A Python literal, a fraction, a percentage, or else the text. The default settles doubts."""
    if isinstance(default, Enum) and text in type(default).__members__:
        return type(default)[text]
    if isinstance(default, str) and text[0] not in "'\"":
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch(rf"{_NUMBER}\s*%", text):
        return _number(text)
    if re.fullmatch(r"-?\d+/0*[1-9]\d*", text):
        return Fraction(text) if isinstance(default, Fraction) else float(Fraction(text))
    try:
        value = int(text) if text.isdecimal() else ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        value = text
    if isinstance(default, Number) and not isinstance(value, Number):
        kind = "true or false" if isinstance(default, bool) else "a number"
        raise InputError(f"{where}: expected {kind}, like the default {default!r}.")
    return value
