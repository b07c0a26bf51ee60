"""Packs Python code with its bytecode. It runs under Pyodide, whose bytecode that has to be.

Compiling is most of what an import costs in a browser, which can keep no `__pycache__`.
"""

import marshal
import re
import site
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path
from zipfile import ZipFile, ZipInfo

File = tuple[str, bytes]

_UNUSED = re.compile(
    r"(^|/)(__pycache__|tests?|bin|include|f2py)/|\.(pyi|pxd|pyx|h|a|dist-info/RECORD)$"
)
_UNCHECKED_HASH = (1).to_bytes(4, "little") + bytes(8)
_SITE_PACKAGES = site.getsitepackages()[0]


def pack_wheels(target: str, folder: str) -> None:
    """Installed libraries."""
    _write(target, _compiled(_files(Path(folder)), _SITE_PACKAGES))


def pack_oddsmith(target: str, parts: Collection[str], inside: bool, folder: str) -> None:
    """Those of the package's modules that are `inside` the `parts`, or else outside them.

    The source goes too, since the exact engine reads that of the boards' and card games' models.
    """
    files = ((f"oddsmith/{n}", x) for n, x in _among(_files(Path(folder)), parts, inside))
    _write(target, _compiled(files, _SITE_PACKAGES, with_source=True))


def pack_standard_library(target: str, parts: Collection[str], inside: bool) -> None:
    """The same for the standard library that this Python runs on."""
    home = next(path for path in sys.path if path.endswith(".zip"))
    with ZipFile(home) as library:
        files = ((x.filename, library.read(x)) for x in library.infolist() if not x.is_dir())
        _write(target, _compiled(_among(files, parts, inside), home))


def _files(folder: Path) -> Iterator[File]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not _UNUSED.search(name := path.relative_to(folder).as_posix()):
            yield name, path.read_bytes()


def _among(files: Iterable[File], parts: Collection[str], inside: bool) -> Iterator[File]:
    return (file for file in files if (re.split("[./]", file[0])[0] in parts) == inside)


def _compiled(files: Iterable[File], home: str, *, with_source: bool = False) -> Iterator[File]:
    for name, content in files:
        if with_source or not name.endswith(".py"):
            yield name, content
        if name.endswith(".py"):
            with warnings.catch_warnings(action="ignore"):
                code = compile(content, f"{home}/{name}", "exec", dont_inherit=True)
            bytecode = MAGIC_NUMBER + _UNCHECKED_HASH + marshal.dumps(code)
            yield cache_from_source(name) if with_source else name + "c", bytecode


def _write(target: str, files: Iterable[File]) -> None:
    """Not compressed, since the whole archive will be; and undated, so that a build repeats."""
    with ZipFile(target, "w") as archive:
        for name, content in files:
            archive.writestr(ZipInfo(name), content)
