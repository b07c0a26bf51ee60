"""The small functions that generated code calls, each with the meaning of the code it replaces."""

import gc
import operator
from collections.abc import Sequence
from contextlib import nullcontext
from decimal import Decimal
from numbers import Real
from types import CellType
from typing import Any

from oddsmith.model.shared.reach import is_array
from oddsmith.model.signals import Rejected
from oddsmith.solver.lowering.loops import END
from oddsmith.solver.lowering.sums import add, total
from oddsmith.solver.paths.showing import show
from oddsmith.solver.paths.signals import NeedsReplay, Raised, TailCall
from oddsmith.solver.paths.uniform import has_own_operators, only_compared
from oddsmith.solver.shortcuts import guards
from oddsmith.solver.shortcuts.face_down.partial_reads import partial_read
from oddsmith.solver.shortcuts.labels.renaming import classes, faces, one_of, population, relabel
from oddsmith.solver.shortcuts.order.tidying import tidy
from oddsmith.solver.shortcuts.suffixes import suffix
from oddsmith.solver.shortcuts.trays.plans import attribute, each


class UNBOUND:
    """The value of a variable that has none yet."""


class SKIP:
    """The element of a comprehension whose condition does not hold."""


def captured(value: Any, name: str) -> Any:
    if value is UNBOUND:
        raise NameError(
            f"cannot access free variable {name!r} where it is not associated with a value "
            "in enclosing scope",
            name=name,
        )
    return value


def bound(value: Any, name: str) -> Any:
    if value is UNBOUND:
        raise UnboundLocalError(
            f"cannot access local variable {name!r} where it is not associated with a value"
        )
    return value


def filled(cell: CellType) -> CellType:
    """The cell of a variable that is about to be read."""
    if not gc.get_referents(cell):
        raise NeedsReplay("it reads a variable that a closure holds, before that has a value")
    return cell


def handles(error: BaseException, kinds: Any) -> bool:
    """Whether `except kinds:` takes `error`."""
    listed = kinds if isinstance(kinds, tuple) else (kinds,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in listed):
        raise TypeError("catching classes that do not inherit from BaseException is not allowed")
    return any(kind in type(error).__mro__ for kind in listed)


def chance(uniform: Any, compare: Any, bound: Any, *size: Any) -> Any:
    """`random() < p`, or the like."""
    if type(bound) in (float, int):
        with only_compared():
            drawn = uniform(*size)
        return compare(drawn, bound)
    is_table = type(bound).__module__.partition(".")[0] == "pandas" and hasattr(bound, "__len__")
    with only_compared() if is_table or _is_only_read(bound) else nullcontext():
        drawn = uniform(*size)
    if not is_table:
        return compare(drawn, bound)
    from oddsmith.solver.paths.uniform_arrays import compared_with_table

    return compared_with_table(drawn, compare, bound)


def _is_only_read(bound: Any) -> bool:
    """Whether comparing a uniform number with this hands it to no other code."""
    if is_array(bound) and bound.dtype.hasobject:
        return all(map(_is_only_read, bound.flat))
    is_plain = isinstance(bound, Real | Decimal | Sequence) or type(bound).__module__ == "numpy"
    return is_plain and not has_own_operators(bound)


def keyed(key: Any, item: Any) -> tuple[Any, Any]:
    """An item after its key, which `min` and `max` work out as the item comes."""
    return item if key is None else key(item), item


def by_keys(choose: Any, pairs: Any, **options: Any) -> Any:
    """`min` or `max` of items that are `keyed`."""
    return choose(pairs, key=operator.itemgetter(0))[1] if pairs else choose((), **options)


def repeat(*args: Any) -> Any:
    """Stands for `[f(*args) for _ in range(n)]`, with `n` and `f` first."""


def repeat_now(*args: Any) -> Any:
    """Stands for the same, where the results are read at once."""


def listed(rolls: Any) -> Any:
    """A new list of the results of `repeat`."""
    return list(rolls) if type(rolls) is tuple else rolls.face_down()


def repeat_sum(*args: Any) -> Any:
    """Stands for the sum of the same."""


def spread(*args: Any) -> Any:
    """Stands for `f(*args, **keywords)`, given `f` and the other two as a pair."""


def advance(*args: Any) -> Any:
    """Stands for the next step of a pool or a deal, given its cursor."""


def send(cuts: Any, ending: tuple[int, Any], weight: Any, row: Any = None) -> None:
    """Add a game to those at a cut; or, in a chain, add the move to it to a `row`."""
    index, key = ending
    table, key = (cuts[index], key) if row is None else (row, cuts[index][key])
    table[key] = table.get(key, 0) + weight


_NAMED = (
    captured,
    keyed,
    by_keys,
    send,
    relabel,
    population,
    faces,
    classes,
    one_of,
    show,
    guards.addable,
    guards.addable_to,
    guards.joinable,
    guards.settled,
    guards.storable,
    guards.summable,
    filled,
    handles,
    guards.unchanged,
    guards.whole,
    suffix,
    repeat_now,
    listed,
    bound,
    add,
    total,
    chance,
    repeat,
    repeat_sum,
    spread,
    advance,
    tidy,
    partial_read,
    each,
    attribute,
)
_BUILT_IN = (
    range,
    bool,
    int,
    type,
    tuple,
    list,
    set,
    len,
    max,
    min,
    iter,
    next,
    Exception,
)
NAMES: dict[str, Any] = {
    **{
        value.__name__: value
        for value in (*_NAMED, *_BUILT_IN, UNBOUND, END, SKIP, Raised, TailCall)
    },
    **{word: getattr(operator, word) for word in ("lt", "le", "gt", "ge")},
    "cell": CellType,
    "ENDINGS": (Exception, Rejected),
    "ends": operator.attrgetter("start", "stop"),
    "length": lambda numbers: max(0, numbers.stop - numbers.start),
    "extreme": lambda best, choose: choose(()) if best is END else best,
    "second": lambda first, second: second,
    "gather": lambda *args, **keywords: (args, keywords),
}
