"""One way to read and write the places that hold a value: globals, attributes, items, closures."""

from contextlib import suppress
from dataclasses import dataclass
from types import CellType
from typing import Any

ABSENT: Any = object()


@dataclass(frozen=True, eq=False)
class Cell:
    """An item of a dict, list or array, a closure's variable, or any other attribute."""

    holder: Any
    key: Any

    @property
    def identity(self) -> tuple[int, Any]:
        return id(self.holder), self.key

    def get(self) -> Any:
        """The value held, or `ABSENT`."""
        holder = self.holder
        if isinstance(holder, dict):
            return dict.get(holder, self.key, ABSENT)
        if isinstance(holder, type):
            return vars(holder).get(self.key, ABSENT)
        try:
            if isinstance(holder, CellType):
                return holder.cell_contents
            return holder[self.key] if type(self.key) is int else getattr(holder, self.key)
        except (AttributeError, IndexError, ValueError):
            return ABSENT

    def set(self, value: Any) -> None:
        """Hold `value`, or nothing if it is `ABSENT`."""
        holder = self.holder
        if value is ABSENT:
            self._empty()
        elif isinstance(holder, dict) or type(self.key) is int:
            holder[self.key] = value
        elif isinstance(holder, CellType):
            holder.cell_contents = value
        elif isinstance(holder, type):
            type.__setattr__(holder, self.key, value)
        else:
            object.__setattr__(holder, self.key, value)  # passes a frozen dataclass's guard

    def _empty(self) -> None:
        with suppress(AttributeError, LookupError):
            if isinstance(self.holder, dict):
                del self.holder[self.key]
            else:
                delattr(self.holder, "cell_contents" if type(self.holder) is CellType else self.key)
