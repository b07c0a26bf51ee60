"""The one table of what library functions and methods do, keyed by object and by type.

It lists what is known. Whatever is not here may do anything: draw, change its arguments, read
their order, or look at their exact types.
"""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from enum import Flag, auto
from typing import Any, NamedTuple


class Effect(Flag):
    """Facts about a call. Each holds provided that the arguments' own special methods allow it."""

    NONE = 0
    PURE = auto()
    """It changes nothing and draws nothing."""
    EAGER = auto()
    """It goes through all of its first argument before it returns."""
    LAZY = auto()
    """It returns an iterator."""
    ORDER_FREE = auto()
    """Given one collection of plain values, it does not read their order."""
    CONSTANT = auto()
    """Given numbers or text, it gives an immutable value that depends on nothing else."""
    WHOLE = auto()
    """It gives a whole number, a truth value or text."""
    CHANGES = auto()
    """It changes its owner, or its first argument."""
    ADDS = auto()
    """It only adds to its owner, and gives nothing."""
    SHOWS = auto()
    """It turns its arguments into text."""
    ANY_SEQUENCE = auto()
    """It treats any sequence as it does a list."""
    ANY_VALUE = auto()
    """It asks about its arguments only by their special methods, and raises if they have none."""
    REFLECTS = auto()
    """It reaches attributes that the code does not name."""
    IDENTITY = auto()
    """It tells equal values apart."""
    ADDRESS = auto()
    """It depends on where an object is, how long it lives, who called, or the thread's settings."""


_E = Effect
_DUCK = _E.ANY_SEQUENCE | _E.ANY_VALUE
_PURE = _DUCK | _E.PURE
_FUNCTIONS: dict[str, list[tuple[Effect, str]]] = {
    "builtins": [
        (_PURE | _E.EAGER | _E.ORDER_FREE, "sorted sum min max set frozenset"),
        (_PURE | _E.ORDER_FREE | _E.WHOLE, "len any all"),
        (_PURE | _E.EAGER, "list tuple dict"),
        (_PURE | _E.CONSTANT | _E.WHOLE, "int ord chr"),
        (_PURE | _E.CONSTANT, "float"),
        (_PURE | _E.WHOLE, "bool isinstance issubclass bin hex"),
        (_PURE | _E.WHOLE | _E.SHOWS, "str repr format ascii"),
        (_PURE, "abs divmod pow range round slice"),
        (_PURE | _E.LAZY, "enumerate reversed zip"),
        (_DUCK | _E.LAZY, "iter map filter"),
        (_DUCK | _E.CHANGES, "next"),
        (_DUCK | _E.SHOWS, "print"),
        (_DUCK, "super object property staticmethod classmethod NotImplemented"),
        (_E.ANY_SEQUENCE | _E.REFLECTS, "getattr hasattr"),
        (_E.ANY_SEQUENCE | _E.REFLECTS | _E.CHANGES, "setattr delattr"),
        (_E.ANY_SEQUENCE, "callable"),
        (_E.NONE, "type"),
        (_E.REFLECTS, "vars locals dir"),
        (_E.ADDRESS, "globals exec eval"),
        (_E.ADDRESS | _E.IDENTITY, "id hash"),
        (_E.ADDRESS, "exit quit SystemExit KeyboardInterrupt GeneratorExit"),
    ],
    "math": [
        (_PURE | _E.CONSTANT | _E.WHOLE, "comb factorial perm"),
        (_PURE | _E.CONSTANT, "sqrt log exp"),
        (_PURE | _E.WHOLE, "ceil floor trunc gcd lcm isqrt isclose isfinite isinf isnan"),
        (_PURE, "fabs copysign log2 log10 log1p expm1 hypot sin cos tan tanh atan atan2 erf pow"),
        (_PURE, "radians degrees dist"),
        (_PURE | _E.EAGER, "fsum prod"),
    ],
    "collections": [
        (_PURE | _E.EAGER, "Counter OrderedDict deque"),
        (_DUCK, "defaultdict"),
        (_DUCK | _E.REFLECTS, "namedtuple"),
    ],
    "itertools": [
        (_PURE | _E.LAZY, "chain compress count cycle islice pairwise repeat zip_longest"),
        (_PURE | _E.LAZY, "combinations combinations_with_replacement permutations product"),
        (_DUCK | _E.LAZY, "accumulate dropwhile filterfalse groupby starmap takewhile"),
    ],
    "heapq": [
        (_DUCK | _E.EAGER, "nlargest nsmallest"),
        (_E.ANY_VALUE | _E.CHANGES, "heapify heappop heappush heappushpop heapreplace"),
    ],
    "bisect": [
        (_DUCK | _E.WHOLE, "bisect bisect_left bisect_right"),
        (_DUCK | _E.CHANGES, "insort insort_left insort_right"),
    ],
    "statistics": [(_E.ANY_SEQUENCE | _E.PURE | _E.EAGER, "mean fmean median mode multimode")],
    "fractions": [(_E.ANY_SEQUENCE | _E.PURE | _E.CONSTANT, "Fraction")],
    "functools": [(_DUCK, "partial reduce cmp_to_key wraps total_ordering cached_property")],
    "operator": [
        (_PURE, "add sub mul truediv floordiv mod neg lt le gt ge eq ne not_ and_ or_ xor"),
        (_PURE, "getitem contains itemgetter"),
        (_DUCK | _E.REFLECTS, "attrgetter methodcaller"),
        (_E.ANY_SEQUENCE | _E.IDENTITY, "is_ is_not"),
    ],
    "copy": [(_DUCK, "copy deepcopy")],
    "enum": [(_DUCK, "Enum IntEnum StrEnum Flag IntFlag auto")],
    "dataclasses": [(_E.ANY_SEQUENCE | _E.REFLECTS, "dataclass field replace")],
    "types": [(_DUCK | _E.REFLECTS, "SimpleNamespace")],
    "typing": [(_DUCK | _E.REFLECTS, "NamedTuple"), (_DUCK, "Generic")],
    "abc": [(_DUCK, "ABC")],
    "contextlib": [(_DUCK, "suppress")],
    "logging": [(_DUCK, "Logger RootLogger getLogger debug info warning error")],
    "decimal": [(_E.ADDRESS, "getcontext setcontext localcontext")],
    "time": [(_DUCK, "sleep")],
    "sys": [(_E.ADDRESS, "_getframe exc_info exception exit getrefcount getsizeof")],
    "numpy": [
        (_E.ANY_SEQUENCE | _E.PURE, "array asarray arange zeros ones full empty linspace ndarray"),
        (_E.ANY_SEQUENCE | _E.PURE, "zeros_like ones_like sum prod cumsum max min amax amin mean"),
        (_E.ANY_SEQUENCE | _E.PURE, "median std var any all argmax argmin argsort sort unique dot"),
        (_E.ANY_SEQUENCE | _E.PURE, "bincount count_nonzero nonzero flatnonzero where isin diff"),
        (_E.ANY_SEQUENCE | _E.PURE, "array_equal concatenate append delete repeat tile roll clip"),
        (_E.ANY_SEQUENCE | _E.PURE, "reshape round copy flip searchsorted intersect1d setdiff1d"),
        (_E.ANY_SEQUENCE | _E.PURE, "abs sign sqrt floor ceil exp log maximum minimum add"),
        (
            _E.ANY_SEQUENCE | _E.PURE,
            "logical_and logical_or logical_not split array_split",
        ),
        (_E.ANY_SEQUENCE | _E.PURE, "digitize ravel squeeze transpose"),
        (_E.ANY_SEQUENCE | _E.PURE, "bool_ int8 int16 int32 int64 uint8 float64 str_"),
    ],
}
_BARE = ("builtins", "math", "collections", "itertools", "heapq", "statistics")
_WATCHERS = ("gc", "inspect", "traceback", "weakref", "_weakref", "_weakrefset", "ctypes")

_MAPPINGS = (dict, Counter, OrderedDict, defaultdict)
_METHODS: list[tuple[Effect, tuple[type, ...], str]] = [
    (_E.PURE | _E.WHOLE, (str,), "count endswith find index isalpha isdigit lower startswith"),
    (_E.PURE | _E.WHOLE, (str,), "strip upper title capitalize replace"),
    (_E.PURE | _E.WHOLE | _E.EAGER, (str,), "join"),
    (_E.PURE | _E.WHOLE | _E.SHOWS | _E.REFLECTS, (str,), "format format_map"),
    (_E.PURE, (str,), "split"),
    (_E.PURE | _E.WHOLE, (list, tuple, range, deque), "count index"),
    (_E.PURE, _MAPPINGS, "get items keys values"),
    (_E.PURE, (set, frozenset), "intersection union difference issubset issuperset isdisjoint"),
    (_E.CHANGES | _E.ADDS, (list, deque), "append extend"),
    (_E.CHANGES | _E.ADDS, (set,), "add update"),
    (_E.CHANGES | _E.ADDS, _MAPPINGS, "update"),
    (_E.CHANGES, (list, deque), "clear insert pop remove reverse"),
    (_E.CHANGES, (list,), "sort"),
    (_E.CHANGES, (deque,), "appendleft extendleft popleft rotate"),
    (_E.CHANGES, (set,), "clear discard pop remove difference_update intersection_update"),
    (_E.CHANGES, _MAPPINGS, "clear pop popitem setdefault"),
    (_E.CHANGES, (Counter,), "subtract"),
    (_E.CHANGES, (OrderedDict,), "move_to_end"),
]


class Known(NamedTuple):
    """An entry of the table."""

    value: Any
    name: str
    """Such as "sum" or "numpy.sum"."""
    effects: Effect


_known: dict[int, Known] = {}
_unread = dict(_FUNCTIONS)


def known(value: object) -> Known | None:
    """The entry for this very object, whatever it is called where it is used.

    >>> from math import floor as down
    >>> known(down).name, known(lambda x: x)
    ('floor', None)
    """
    for home in [home for home in _unread if home in sys.modules]:
        names, prefix = vars(sys.modules[home]), "" if home in _BARE else f"{home}."
        for effects, words in _unread.pop(home, ()):
            for word in filter(names.__contains__, words.split()):
                found = _original(names[word])
                _known.setdefault(id(found), Known(found, prefix + word, effects))
    return _known.get(id(_original(value)))


def effects_of(value: object) -> Effect:
    """What is known of calling `value`.

    >>> Effect.PURE in effects_of(sorted), Effect.PURE in effects_of(print)
    (True, False)
    """
    if entry := known(value):
        return entry.effects
    if isinstance(value, type) and issubclass(value, BaseException):
        return _DUCK if value.__module__ in sys.stdlib_module_names else Effect.NONE
    if any(value is vars(object)[word] for word in ("__hash__", "__repr__", "__str__")):
        return Effect.ADDRESS
    home = getattr(value, "__module__", None) or getattr(value, "__name__", None)
    return Effect.ADDRESS if isinstance(home, str) and home in _WATCHERS else Effect.NONE


def method_effects(word: str, kind: type | None = None) -> Effect:
    """What a method of `kind` does; or, with no kind, what that of every built-in type does.

    >>> method_effects("pop"), method_effects("rotate", list)
    (<Effect.CHANGES: 64>, <Effect.NONE: 0>)
    """
    found = [
        effects
        for effects, kinds, words in _METHODS
        if word in words.split() and (kind is None or kind in kinds)
    ]
    for effects in found[1:]:
        found[0] &= effects
    return found[0] if found else Effect.NONE


def _original(value: object) -> object:
    """What a function that is diverted during a game stands for."""
    return vars(value).get("patched_from", value) if type(value) is type(known) else value
