"""A file's bytes as text, whatever encoding and line ends it was saved with."""

import os
import re
import unicodedata
from collections.abc import Iterable

from oddsmith.errors import InputError

MAX_MEGABYTES = 100

_CERTAIN = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
# Big5 is left to --encoding: chardet takes a Western table with one accented name for it.
_GUESSED = (
    *("cp1252", "cp1250", "mac-roman", "cp850", "cp1251", "koi8-r", "cp1253", "cp1255", "cp1256"),
    *("cp874", "gb18030", "cp932", "euc-jp", "cp949"),
)
_PLAIN = re.compile(rb"[\t\n\r -~]+")
_WORD = re.compile(rb"[^\s,;\"]+")
# Text copied from a terminal, or ended as DOS did, has these. chardet would call it binary.
_TERMINAL_CODES = bytes.maketrans(b"\a\b\x1a\x1b", b"    ")


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file, with plain line ends and composed accents.

    >>> read_text("no such file.txt")
    Traceback (most recent call last):
    oddsmith.errors.InputError: no such file.txt: no such file. Check the name and the folder.
    """
    return decode(read_bytes(path), os.fspath(path))[0]


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The content of a file that is neither empty nor too large."""
    name, limit = os.fspath(path), MAX_MEGABYTES * 1_000_000
    try:
        with open(os.path.expanduser(name), "rb") as file:
            data = file.read(limit + 1)  # a pipe has no size to ask for
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check the name and the folder.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Name a file in it.") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise InputError(f"{name} is over {MAX_MEGABYTES} MB. Keep only the part that you need.")
    return data


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, and the name of its encoding where that had to be guessed."""
    chosen = encoding or detect_encoding(_accented_words(data), name)
    try:
        text = data.decode(chosen)
    except UnicodeError:
        raise InputError(
            f"{name} is not {chosen} text. Give another --encoding, or save it as UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding {chosen!r}. Give one such as utf-8 or cp1252."
        ) from None
    text = text.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")
    if not text.strip():
        raise InputError(f"{name} is empty.")
    text = re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text
    return unicodedata.normalize("NFC", text), None if encoding or chosen in _CERTAIN else chosen


def _accented_words(data: bytes) -> bytes:
    """What tells encodings apart. English keys and headings would outvote a few Polish names."""
    if data.isascii() or b"\0" in data:  # a wide encoding cannot be cut into words
        return data
    return b" ".join(word for word in _WORD.findall(data) if not word.isascii())


def detect_encoding(data: bytes, name: str, also: Iterable[str] = ()) -> str:
    """The likeliest encoding, among the supported ones and those in `also`."""
    if _PLAIN.fullmatch(data):
        return "ascii"
    import chardet

    found = chardet.detect(
        data.translate(_TERMINAL_CODES),
        include_encodings=[*_CERTAIN, *_GUESSED, *also],
        max_bytes=len(data) + 1,  # the only accent may be in the last row
        compat_names=False,
    )["encoding"]
    if found is None:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text.")
    return found
