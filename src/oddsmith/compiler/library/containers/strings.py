"""Strings. Cases, digits and spaces are known for ASCII; other text is handed back."""

import enum
import operator
from operator import index
from typing import Any

import numpy as np

from oddsmith.compiler.library.containers.sequences import HASH_FACTOR, Sequence, push, push_all
from oddsmith.compiler.library.intrinsics import (
    Span,
    Unrolled,
    at,
    blank,
    code_of,
    give_up,
    is_known,
    mismatch,
    pinned,
    refuse,
    text,
    wrapped,
)
from oddsmith.compiler.library.registry import methods_of, replaces, splits

ASCII = "".join(map(chr, range(128)))
SPACES = "".join(letter for letter in ASCII if letter.isspace())
_NOT_ASCII = "a letter is not ASCII"


@replaces(ord)
@splits
def code_point(letter: Any, /) -> Any:
    if len(checked(letter)) != 1:
        give_up()
    return code_of(at(letter, 0))


@replaces(chr)
def letter_of(code: Any, /) -> Any:
    if not 0 <= code < 128:
        give_up(_NOT_ASCII)
    return at(ASCII, index(code))


@replaces(str)
@splits
def text_of(value: Any = "", /) -> Any:
    if isinstance(value, enum.Enum):
        mismatch("turning an enum into text", "Use its name")
    if isinstance(value, str):
        return value
    if value is None:
        return "None"
    if type(value) is list:
        return "[" + ", ".join(_item_text(item) for item in value) + "]"
    if type(value) is tuple:
        return "(" + ", ".join(_item_text(item) for item in value) + "," * (len(value) == 1) + ")"
    if isinstance(value, bool | np.bool_):
        return "True" if value else "False"
    if not isinstance(value, int | np.int64):
        mismatch("turning anything but a whole number into text", "Return the value itself")
    return _digits(index(value))


@splits
def _item_text(item: Any) -> Any:
    if not (item is None or type(item) in (int, bool, list, tuple)):
        mismatch("turning these items into text", "Return the tuple itself")
    return text_of(item)


@replaces(bin)
def in_binary(number: Any, /) -> Any:
    return ("-0b" if number < 0 else "0b") + _digits(abs(index(number)), 2)


def _digits(number: Any, base: Any = 10) -> Any:
    if 0 <= number < base:
        return at("0123456789", number)
    letters, rest = blank(list, 64), abs(number)
    while rest:
        push(letters, at("0123456789", rest % base))
        rest //= base
    if number < 0:
        push(letters, "-")
    letters.reverse()
    return text(letters)


def whole_number(written: Any) -> Any:
    negative, number = written[0] == "-", 0
    if len(written) == negative:
        give_up()
    for i in Span(int(negative), len(written)):
        digit = code_of(at(written, i)) - 48
        if not 0 <= digit < 10:
            give_up("int() is given more than digits")
        number = number * 10 + digit
    return -number if negative else number


def concatenated(pieces: Any) -> Any:
    letters = blank(list, 32)
    for piece in Unrolled(pieces):
        push_all(letters, piece)
    return text(letters)


@splits
def checked(piece: Any) -> Any:
    if isinstance(piece, enum.Enum) or not isinstance(piece, str):
        mismatch("using anything but a string as text", "Use str() on it")
    return piece


def _starts_at(whole: Any, part: Any, start: Any) -> Any:
    return all(at(whole, start + i) == at(part, i) for i in Span(0, len(part)))


def _shifted_in(word: Any, letter: Any) -> Any:
    return wrapped("shl", word, 8) ^ code_of(letter)


def _ascii(letter: Any) -> Any:
    if code_of(letter) > 127:
        give_up(_NOT_ASCII)
    return code_of(letter)


def _shifted(whole: Any, first: Any, shift: Any) -> Any:
    letters = blank(list, len(whole))
    for letter in whole:
        push(
            letters,
            at(ASCII, code_of(letter) + shift) if 0 <= _ascii(letter) - first < 26 else letter,
        )
    return text(letters)


def _order_by_codes(name: str) -> Any:
    compare = getattr(operator, name)

    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, str):
            return NotImplemented
        for i in Span(0, min(len(self), len(other))):
            if at(self, i) != at(other, i):
                return compare(code_of(at(self, i)), code_of(at(other, i)))
        return compare(len(self), len(other))

    return method


@methods_of(str)
class String(Sequence):
    __lt__, __le__, __gt__, __ge__ = map(_order_by_codes, ("lt", "le", "gt", "ge"))

    def __hash__(self: Any) -> Any:
        code = 0
        for letter in self:
            code = wrapped("add", wrapped("mul", code, HASH_FACTOR), code_of(letter))
        return code

    def __contains__(self: Any, part: Any) -> Any:
        return self.find(part) >= 0

    def find(self: Any, sub: Any, start: Any = 0, /) -> Any:
        part = checked(sub)
        first = max(index(start) + len(self), 0) if start < 0 else index(start)
        if not part:
            return first if first <= len(self) else -1
        # The last few letters are kept in one word, so there is no guess to make at each of them.
        size, wanted, last, letters = len(part), 0, 0, pinned(self)
        mask = wrapped("lshr", -1, 64 - 8 * min(size, 8))
        for letter in part:
            wanted = _shifted_in(wanted, letter) & mask
        for end in Span(first, len(self)):
            last = _shifted_in(last, at(letters, end))
            if last & mask == wanted:
                place = end + 1 - size
                if place >= first and _starts_at(self, part, place):
                    return place
        return -1

    def index(self: Any, sub: Any, start: Any = 0, /) -> Any:
        place = self.find(sub, start)
        return give_up() if place < 0 else place

    def rfind(self: Any, sub: Any, /) -> Any:
        part = checked(sub)
        place = len(self) - len(part)
        while place >= 0 and not _starts_at(self, part, place):
            place -= 1
        return max(place, -1)

    def partition(self: Any, sep: Any, /) -> Any:
        place = self.find(sep) if sep else give_up()
        return (self, "", "") if place < 0 else (self[:place], sep, self[place + len(sep) :])

    def rpartition(self: Any, sep: Any, /) -> Any:
        place = self.rfind(sep) if sep else give_up()
        return ("", "", self) if place < 0 else (self[:place], sep, self[place + len(sep) :])

    def removeprefix(self: Any, prefix: Any, /) -> Any:
        return self[len(prefix) :] if self.startswith(checked(prefix)) else self

    def removesuffix(self: Any, suffix: Any, /) -> Any:
        return self[: len(self) - len(suffix)] if self.endswith(checked(suffix)) else self

    def count(self: Any, sub: Any, /) -> Any:
        part, found = checked(sub), 0
        if len(part) == 1:
            for letter in self:
                found = wrapped("add", found, letter == at(part, 0))
            return found
        place = self.find(part)
        while place >= 0:
            found += 1
            place = self.find(part, place + max(len(part), 1))
        return found

    def startswith(self: Any, prefix: Any, /) -> Any:
        if isinstance(prefix, tuple):
            return any(self.startswith(checked(each)) for each in prefix)
        return len(checked(prefix)) <= len(self) and _starts_at(self, prefix, 0)

    def endswith(self: Any, suffix: Any, /) -> Any:
        if isinstance(suffix, tuple):
            return any(self.endswith(checked(each)) for each in suffix)
        spare = len(self) - len(checked(suffix))
        return spare >= 0 and _starts_at(self, suffix, spare)

    def join(self: Any, pieces: Any, /) -> Any:
        letters, is_first = blank(list, 128), True
        for piece in pieces:
            if self and not is_first:
                push_all(letters, self)
            is_first = False
            if len(checked(piece)) == 1:
                push(letters, at(piece, 0))
            else:
                push_all(letters, piece)
        return text(letters)

    def split(self: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
        pieces, start = blank(list, 8), 0
        if sep is None:
            for i in Span(0, len(self) + 1):
                if i == len(self) or (_ascii(at(self, i)) <= 32 and at(self, i) in SPACES):
                    if i > start and len(pieces) == index(maxsplit):
                        push(pieces, self[start:])
                        break
                    if i > start:
                        push(pieces, self[start:i])
                    start = i + 1
            return pieces
        if not sep:
            give_up()
        while len(pieces) != index(maxsplit) and (place := self.find(sep, start)) >= 0:
            push(pieces, self[start:place])
            start = place + len(sep)
        push(pieces, self[start:])
        return pieces

    def replace(self: Any, old: Any, new: Any, count: Any = -1, /) -> Any:
        if not old:
            give_up("an empty string is replaced")
        letters, start, done = blank(list, 32), 0, 0
        while done != count and (place := self.find(old, start)) >= 0:
            push_all(letters, self[start:place] + new)
            start, done = place + len(old), done + 1
        push_all(letters, self[start:])
        return text(letters)

    def lstrip(self: Any, chars: Any = None, /) -> Any:
        start = 0
        _check_letters(chars)
        while start < len(self) and _is_stripped(at(self, start), chars):
            start += 1
        return self[start:]

    def rstrip(self: Any, chars: Any = None, /) -> Any:
        stop = len(self)
        _check_letters(chars)
        while stop and _is_stripped(at(self, stop - 1), chars):
            stop -= 1
        return self[:stop]

    def strip(self: Any, chars: Any = None, /) -> Any:
        return self.lstrip(chars).rstrip(chars)

    def upper(self: Any) -> Any:
        return _shifted(self, 97, -32)

    def lower(self: Any) -> Any:
        return _shifted(self, 65, 32)

    def isdigit(self: Any) -> Any:
        return len(self) > 0 and all(48 <= _ascii(letter) < 58 for letter in self)

    isnumeric = isdecimal = isdigit

    def isalpha(self: Any) -> Any:
        return len(self) > 0 and all(97 <= _ascii(letter) | 32 < 123 for letter in self)

    def isupper(self: Any) -> Any:
        return self == self.upper() != self.lower()

    def islower(self: Any) -> Any:
        return self == self.lower() != self.upper()

    def capitalize(self: Any) -> Any:
        return self[:1].upper() + self[1:].lower()

    def zfill(self: Any, width: Any, /) -> Any:
        signed = self[:1] in ("+", "-")
        return self[:signed] + "0" * (width - len(self)) + self[signed:]

    def __mod__(self: Any, given: Any) -> Any:
        values = given if isinstance(given, tuple) else (given,)
        if not is_known(self) or self.count("%") != self.count("%d") + self.count("%s"):
            refuse("`%` with anything but %d and %s does not compile", "Return the values")
        pieces = self.split("%")
        if len(pieces) != len(values) + 1:
            give_up()
        letters = list(at(pieces, 0))
        for place, value in enumerate(Unrolled(values), 1):
            if at(pieces, place)[0] == "d" and type(value) is not int:
                give_up("%d is given something other than an int")
            push_all(letters, str(value) + at(pieces, place)[1:])
        return text(letters)

    def format(self: Any, *values: Any) -> Any:
        if (
            not is_known(self)
            or self.count("{") != len(values)
            or self.count("{}") != len(values)
            or self.count("}") != len(values)
        ):
            refuse("format() with anything but plain {} does not compile", "Return the values")
        pieces, letters = self.split("{}"), blank(list, 32)
        for place, value in enumerate(Unrolled(values)):
            push_all(letters, at(pieces, place) + str(value))
        push_all(letters, pieces[-1])
        return text(letters)


def _check_letters(chars: Any) -> None:
    if chars is not None and not isinstance(chars, str):
        give_up()


def _is_stripped(letter: Any, chars: Any) -> Any:
    return _ascii(letter) <= 32 and letter in SPACES if chars is None else letter in chars
