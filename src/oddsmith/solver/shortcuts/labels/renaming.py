"""Renames equally likely labels, so that collections which differ only in them are equal."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from oddsmith.model.rng.recognition import draw_method
from oddsmith.solver.facts.plain_values import are_alike, interchangeable, sortable
from oddsmith.solver.shortcuts.trays.tray import Tray


def population(word: str, method: Any, args: tuple[Any, ...], given: tuple[Any, ...]) -> Any:
    """What `method(*args)` picks from evenly, if it is `word` and `given` cannot change."""
    kind, actual = draw_method(method) or ("", "")
    if actual != word or not all(type(value) in (int, str, range, tuple) for value in given):
        return None
    # NumPy raises for a bound that does not fit 64 bits.
    whole = all(type(value) is int and (kind == "random" or abs(value) < 2**63) for value in args)
    match kind, word, args:
        case "random", "randint", (low, high) if whole:
            return range(low, high + 1)
        case "random", "randrange", _ if whole:
            return range(*args)
        case ("numpy", "randint", (_,) | (_, _)) | ("generator", "integers", (_,) | (_, _)) if (
            whole
        ):
            return range(*args)
        case "numpy" | "generator", "choice", (size,) if whole:
            return range(size)
        case ("random", "choice" | "choices", (items,)) | ("random", "sample", (items, *_)):
            return items if type(items) in (list, tuple, str, range) else None
    return None


def faces(items: Any) -> Any:
    """What a tray's items are each picked from evenly. After a loop, none can be read again."""
    held = items._undrawn if type(items) is Tray else None
    if not held or held.order != "as drawn" or len(held.parts) != 1:
        return None
    ((table, at),) = held.parts
    rows = held.tables.narrowed(table.rows, [at]).chances
    even = len(set(rows.values())) == 1 and all(len(row.cells[0]) == 1 for row in rows)
    kinds = tuple(held.kinds().values())
    if not even or table.answers or len(kinds) < 2:
        return None
    numbers = range(kinds[0], kinds[0] + len(kinds)) if {*map(type, kinds)} == {int} else ()
    return numbers if kinds == tuple(numbers) else kinds


def relabel(
    collection: Any, labels: Sequence[Any] | None, bins: bool, with_counts: bool, sorts: bool
) -> bool:
    """Rename the equally likely `labels` in a collection, so that it has the first of them.

    `bins` is a list with a place for each label. Unless `with_counts`, all repeats get one label.
    `sorts` is whether the collection may be given to `sorted`. Gives whether it could be done.
    """
    if not labels:
        return False
    if bins:
        if type(collection) is not list or type(labels) is not range or labels.step != 1:
            return False
        if not (labels.start >= 0 and labels.stop <= len(collection)):
            return False
        if fits := interchangeable(collection):
            collection[labels.start : labels.stop] = sorted(collection[labels.start : labels.stop])
        return fits
    if type(labels) is not range and not (
        interchangeable(labels) and are_alike(labels) and len(set(labels)) == len(labels)
    ):
        return False
    if sorts and isinstance(labels[0], tuple) and not sortable(labels):
        return False  # some pairs of them may compare, and others raise
    if isinstance(collection, set):
        size = len(collection)
        collection.clear()
        collection.update(labels[:size])
        return True
    counts = collection if isinstance(collection, dict) else Counter(collection)
    held = dict(zip(labels, sorted(counts.values(), reverse=True), strict=False))
    if isinstance(collection, dict):
        collection.clear()
        dict.update(collection, held)
    elif with_counts:
        collection[:] = Counter(held).elements()
    else:
        collection[:] = [*held, *[labels[0]] * (len(collection) - len(held))]
    return True


def classes(collection: Any, labels: Any, bins: bool, with_counts: bool, sorts: bool) -> Any:
    """Relabel. Then give one of each lot of labels that nothing tells apart, with their number."""
    if not relabel(collection, labels, bins, with_counts, sorts):
        return None
    if bins:
        held = {label: collection[label] for label in labels}
    elif isinstance(collection, dict) or (with_counts and type(collection) is list):
        held = collection if isinstance(collection, dict) else Counter(collection)
    else:
        held = dict.fromkeys(labels[: len(set(collection))])
    lots: dict[Any, list[Any]] = {}
    for label, count in held.items():
        lots.setdefault(count, []).append(label)
    # A range may be too long for `len`.
    size = labels.index(labels[-1]) + 1 if labels and type(labels) is range else len(labels)
    new = [(labels[len(held)], size - len(held))] if len(held) < size else []
    return (*((lot[0], len(lot)) for lot in lots.values()), *new)


def one_of(classes: Any) -> Any:
    """Stands for a draw from some `classes`."""
    raise NotImplementedError  # the engine answers it
