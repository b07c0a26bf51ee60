"""Packs Python code with its bytecode. It runs under Pyodide, whose bytecode that has to be.

Compiling is most of what an import costs in a browser, which can keep no `__pycache__`.
"""

import marshal
import re
import site
import sys
import warnings
from collections.abc import Iterable, Iterator
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path
from zipfile import ZipFile, ZipInfo

File = tuple[str, bytes]

_UNUSED = re.compile(r"(^|/)(__pycache__|tests?|bin|include|f2py)/|\.(pyi|pxd|pyx|h|a|dist-info/RECORD)$")
_UNUSED_OF_PYTHON = re.compile(r"(_pyrepl|pydoc_data|xmlrpc|wsgiref|dbm)/")
_UNCHECKED_HASH = (1).to_bytes(4, "little") + bytes(8)


def pack_folder(folder: str, prefix: str, target: str, with_source: bool) -> None:
    """A folder, as it is to lie under `prefix` in site-packages."""
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    names = {prefix + path.relative_to(folder).as_posix(): path for path in paths}
    files = ((name, path.read_bytes()) for name, path in names.items() if not _UNUSED.search(name))
    _write(target, _compiled(files, site.getsitepackages()[0], with_source))


def pack_standard_library(target: str) -> None:
    """The standard library that this Python runs on."""
    home = next(path for path in sys.path if path.endswith(".zip"))
    with ZipFile(home) as library:
        names = [name for name in library.namelist() if not _UNUSED_OF_PYTHON.match(name)]
        _write(target, _compiled(((name, library.read(name)) for name in names), home, False))


def _compiled(files: Iterable[File], home: str, with_source: bool) -> Iterator[File]:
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
