"""The values of one trial as formulas, and the plain Python that works them out."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar
from weakref import WeakValueDictionary

_DEEPEST = 6


class Term:
    """`text` is Python with a `{}` for each of the `parts`, which are terms or plain values.

    A draw has a `batch`, which stands for the call that drew it for all the trials. Any other
    formula that is written twice is one term.
    """

    __slots__ = ("__weakref__", "batch", "parts", "text")
    _made: ClassVar[WeakValueDictionary[Any, "Term"]] = WeakValueDictionary()
    text: str
    parts: tuple[Any, ...]
    batch: Any

    def __new__(cls, text: str, *parts: Any, batch: Any = None) -> "Term":
        key = batch is None and (text, *(p if isinstance(p, Term) else repr(p) for p in parts))
        if (term := cls._made.get(key)) is None:
            term = super().__new__(cls)
            term.text, term.parts, term.batch = text, parts, batch
        if key:
            cls._made[key] = term
        return term


def listed(items: Sequence[Any]) -> Term:
    return Term(f"[{', '.join(['{}'] * len(items))}]", *items)


def in_order(results: Sequence[Any]) -> list[Term]:
    """All the terms in these, each after its parts and no sooner than it is needed.

    So a sum of dice is rolled and added in turns, and the solver can forget each die.
    """
    found: dict[Term, bool] = {}
    waiting = [(term, False) for term in reversed(results)]
    order = []
    while waiting:
        term, ready = waiting.pop()
        if ready:
            order.append(term)
        elif isinstance(term, Term) and term not in found:
            found[term] = True
            waiting += [(term, True), *((part, False) for part in reversed(term.parts))]
    return order


def source(results: Sequence[Any]) -> str:
    """A function that returns the results as a tuple.

    >>> die = Term("randint(1, 6)")
    >>> print(source([Term("{} > {}", Term("{} * {}", die, die), 9)]))
    def one_trial():
        v0 = randint(1, 6)
        return (((v0 * v0) > 9), )
    """
    terms = in_order(results)
    uses = Counter(id(part) for term in terms for part in term.parts) + Counter(map(id, results))
    texts: dict[Term, str] = {}
    depths: dict[Term, int] = {}
    lines: list[str] = []

    def text_of(part: Any) -> str:
        return texts[part] if isinstance(part, Term) else _literal(part)

    for term in terms:
        text = term.text.format(*map(text_of, term.parts))
        depth = 1 + max((depths[p] for p in term.parts if isinstance(p, Term)), default=0)
        if uses[id(term)] > 1 or depth > _DEEPEST:
            texts[term], depths[term] = f"v{len(lines)}", 0
            lines.append(f"{texts[term]} = {text}")
        else:
            texts[term], depths[term] = f"({text})", depth
    lines.append(f"return ({''.join(f'{text_of(result)}, ' for result in results)})")
    return "\n    ".join(["def one_trial():", *lines])


def _literal(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return f"({''.join(f'{_literal(item)}, ' for item in value)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return f"({value!r})" if isinstance(value, int | float) and value < 0 else repr(value)
