"""The ways in which compiling some code can end early."""

from oddsmith.errors import ModelError
from oddsmith.model.code.source import place

_MOST_SHOWN = 12


class NotCompilable(ModelError):
    """The model does something that compiled code cannot do with Python's meaning."""

    def __init__(self, file: str, line: int, reason: str, *others: "NotCompilable") -> None:
        super().__init__(file, line, reason, *others)
        self.file, self.line, self.reason, self.others = file, line, reason, others

    def __str__(self) -> str:
        lines = [f"{place(self.file, self.line)}: {self.reason}"]
        lines += [f"Also {other}" for other in self.others[:_MOST_SHOWN]]
        if self.others[_MOST_SHOWN:]:
            lines.append(f"And {len(self.others) - _MOST_SHOWN} more.")
        return "\n".join(lines)


class Unsupported(Exception):
    """The code in hand does not compile. It counts only if it is still so once the types settle."""

    def __init__(self, what: str, fix: str) -> None:
        super().__init__(f"{what}. {fix}.")
        self.what, self.fix = what, fix
        self.place: tuple[str, int] | None = None
        """The user's file and line, filled in on the way up."""


class Mismatch(Unsupported):
    """An operation does not suit its operand, which is harmless if the operand has other types."""

    def __init__(self, what: str, fix: str = "") -> None:
        super().__init__(
            f"{what} does not compile", fix or "Use numbers, strings, lists, tuples or dicts there"
        )


class Unreachable(Exception):
    """Control has left the code in hand, so nothing more is written for it."""
