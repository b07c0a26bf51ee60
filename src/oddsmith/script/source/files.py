"""Reads a Python file or a notebook as one syntax tree."""

import ast
import difflib
import json
import linecache
import re
import warnings
from pathlib import Path

from oddsmith.errors import InputError
from oddsmith.model.code.source import CELL_MARK, place, remember_text
from oddsmith.tables.text import detect_encoding

# A `# coding:` line is obeyed only if it names one of the candidates.
_DECLARED = ("cp1254", "cp1257", "koi8-u", *(f"iso8859-{n}" for n in (1, 2, 5, 7, 9, 13, 15)))
_PYTHON_2 = re.compile(r"\s*(.*:\s*)?(print\s+[^\s(=]|except\s+[\w.]+\s*,\s*\w+\s*:)")
_TIMING = re.compile(r"%(time|timeit|prun)\s+(-[nr]\s*\d+\s+|-\w\s+)*")
_NOT_PYTHON = re.compile(r"[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?+\s*$|(pip3?|conda) install |(ls|pwd)\s*$")
_PYTHON_CELLS = ("time", "timeit", "capture", "prun")


def parse(path: Path) -> ast.Module:
    """The file's tree. A notebook's code cells follow one another, and count as its lines."""
    if not path.is_file():
        beside = [p.name for kind in ("*.py", "*.ipynb") for p in path.parent.glob(kind)]
        near = difflib.get_close_matches(path.name, beside, 1)
        guess = f" Did you mean {path.with_name(near[0])}?" if near else ""
        problem = "is a folder" if path.is_dir() else "does not exist"
        raise InputError(f"{path} {problem}.{guess} Give a model as FILE.py:FUNCTION.")
    remember_text(file := str(path.resolve()), None)
    try:
        text = path.read_text(detect_encoding(path.read_bytes(), str(path), also=_DECLARED))
        if path.suffix.lower() == ".ipynb":
            remember_text(file, text := _code_cells(path, text))
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, "<script>")
            compile(tree, "<script>", "exec", dont_inherit=True)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except InputError:
        raise
    except (SyntaxError, ValueError) as error:
        raise syntax_error(path, error) from None
    return tree


def syntax_error(path: Path, error: Exception) -> InputError:
    """What to say of a file that Python cannot compile."""
    if not isinstance(error, SyntaxError) or not error.lineno:
        return InputError(f"{path} is not a Python file: {error}.")
    line = (error.text or "").strip()
    shown = f"\n    {line}" if line and line.isprintable() else ""
    problem = f"SyntaxError: {error.msg}"
    if _PYTHON_2.match(line):
        problem = "this is Python 2. Convert the file to Python 3, where print is print(...)."
    return InputError(f"{place(str(path.resolve()), error.lineno)}: {problem}{shown}")


def _code_cells(path: Path, text: str) -> str:
    fix = "Open it in Jupyter, and save it again."
    try:
        notebook = json.loads(text)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python"
        if not language.lower().startswith("python"):
            raise InputError(f"{path} is a notebook in {language}. Only Python can be run.")
        cells = (
            notebook["worksheets"][0]["cells"] if "worksheets" in notebook else notebook["cells"]
        )
        sources = {
            number: "".join(cell["input"] if "input" in cell else cell["source"])
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        }
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}:{error.lineno}: the notebook is broken: {error.msg}. {fix}"
        ) from None
    except (LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is not a notebook: its cells cannot be read. {fix}") from None
    return "".join(f"{CELL_MARK}{number}\n{_python(code)}\n" for number, code in sources.items())


def _python(cell: str) -> str:
    """A cell without its magics and shell lines, and with every other line where it was."""
    lines = re.split(r"\r\n?|\n", cell)
    if (magic := re.match(r"\s*%%(\w+)", cell)) and magic[1] not in _PYTHON_CELLS:
        return ""
    indent = next((re.split(r"\S", line)[0] for line in lines if line.strip()), "")
    lines = [line.removeprefix(indent) for line in lines]
    # Only a line that Python stops at is a magic: another may begin with the operator % or !=.
    while (at := _first_error(lines)) is not None and _NOT_PYTHON.match(code := lines[at].lstrip()):
        timed = _TIMING.match(code)
        lines[at] = lines[at].removesuffix(code) + (code[timed.end() :] if timed else "pass")
        while code.endswith("\\") and not timed and (at := at + 1) < len(lines):
            code, lines[at] = lines[at], ""
    return "\n".join(lines)


def _first_error(lines: list[str]) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 1, len(lines)) - 1
    return None
