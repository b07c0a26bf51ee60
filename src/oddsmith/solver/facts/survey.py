"""What can be told about a whole model from its code, and from the objects that the code names."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import EnumType
from functools import cached_property
from inspect import CO_GENERATOR
from types import (
    CodeType,
    FunctionType,
    GeneratorType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any

from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.effects import Effect, known, method_effects
from oddsmith.model.code.mentions import uses
from oddsmith.model.code.source import codes_in, is_generated, is_users, look_up, peek_source, place
from oddsmith.model.reading import Model
from oddsmith.model.rng.recognition import RANDOM_METHODS, draw_method
from oddsmith.model.shared.library_use import LibraryUse, library_uses
from oddsmith.model.shared.reach import is_array
from oddsmith.solver.facts.bytecode import (
    catches,
    compares_identity,
    matches_parts,
    names_an_error,
)
from oddsmith.solver.facts.classes import ASKING, MAKING, OPERATORS, SHOWING, Classes
from oddsmith.solver.facts.library_effects import effects_of_use, is_numpys, is_unwatched
from oddsmith.solver.facts.making import later_stores
from oddsmith.solver.facts.specials import is_special, unlike_specials

DRAWS = frozenset(
    {*RANDOM_METHODS, "draw", "binomialvariate", "integers", "rand", "permutation", "binomial"}
    | {"poisson", "geometric", "hypergeometric", "multinomial", "random_sample"}
) - {"seed", "getstate", "setstate"}
REVEALS = frozenset({"pool", "deal"})
_OPEN = frozenset({"__getattr__", "__getattribute__", "__setattr__"})
# The special names that are safe to write out. Any other may open an object up, as __dict__ does.
_PLAIN_SPECIALS = frozenset(
    {"__init__", "__post_init__", "__name__", "__class__", "__members__", "__str__", "__repr__"}
    | {"__len__", "__contains__"}
)
# Of all that a generator has, its stand-in has only `__next__`.
_OF_GENERATORS = frozenset(word for word in dir(GeneratorType) if not word.startswith("__"))
PREFIX = "_o_"
"""How the names in generated code begin."""


class Survey:
    """Facts about all the code that a model can reach."""

    def __init__(self, model: Model) -> None:
        self.reach = reach = model.reach
        self.functions = {function.__code__: function for function in reach.functions}
        self._codes = codes = [part for code in self.functions for part in codes_in(code)]
        self.written = [
            part
            for code, function in self.functions.items()
            if not is_generated(function)
            for part in codes_in(code)
        ]
        self.defined: dict[str, list[CodeType]] = {}
        """The user's functions and methods, by name."""
        for code in codes:
            aliases = reach.names[id(self.functions[code])] if code in self.functions else []
            owner = code.co_qualname.split(".")[-2:][:1] if code.co_name == "__init__" else []
            for name in {code.co_name, *aliases, *owner}:
                self.defined.setdefault(name, []).append(code)
        self.rebound = frozenset(
            use.name
            for code in codes
            if code.co_freevars
            for use in uses(code)
            if use.rebinds and use.name in code.co_freevars
        )
        """Variables that are assigned through `nonlocal`."""
        self.reassigned = frozenset(scratch.name for scratch in model.scratch)
        """Globals that are assigned by a function."""
        self.words = {word for code in self.written for word in code.co_names}
        self._library = [(use, effects_of_use(use)) for use in library_uses(reach)]
        self.handlers = any(map(catches, self.written))
        """Whether anything may catch an exception."""
        if any(isinstance(value, ModuleType) and is_users(value) for value in reach.values):
            self.reassigned |= self.changed_attributes

    @cached_property
    def drawing(self) -> frozenset[str]:
        """Names whose call is likely to draw. A draw that this misses is noticed as it happens."""
        defined, drawing = self.defined, {*DRAWS, "decide"}
        drawing.update(str(cell.key) for cell in self.reach.cells if draw_method(cell.get()))
        # A generator is made by a `Draw` too, so that it can be swapped for one that freezes.
        drawing.update(word for word, found in defined.items() if found[0].co_flags & CO_GENERATOR)
        mentions = {
            name: {word for code in found for part in codes_in(code) for word in _words(part)}
            for name, found in defined.items()
        }
        while more := {
            name for name in mentions.keys() - drawing if mentions[name] & (drawing | REVEALS)
        }:
            drawing |= more
        return frozenset(drawing)

    @cached_property
    def classes(self) -> Classes:
        """What is known of the user's classes."""
        return Classes(self.reach, self.drawing)

    @cached_property
    def unusual(self) -> str:
        """Why no shortcut can be trusted, if so."""
        made = {word for word, codes in self.hooks.items() if {*codes} - self.functions.keys()}
        if words := (made | (self._assigned - {"__hash__"})) & (ASKING | OPERATORS):
            return f"a class that a game makes has its own {min(words)}"
        return self.classes.unusual()

    @cached_property
    def opens_objects(self) -> bool:
        """Whether a game may get hold of the dict in which an object keeps its attributes."""
        return bool(self.sees_variables or self.unknown)

    @cached_property
    def unknown(self) -> str:
        """The first library object that the table of effects lacks, and so may do anything."""
        if strange := self.strange_specials():
            return f"`{strange[0]}` is not known to the solver"
        return self.sees_variables or self.first_use(
            lambda use, effects: not effects and not known(use.value), "is not known to the solver"
        )

    @cached_property
    def sees_variables(self) -> str:
        """What may read a variable without naming it, as `locals()` does."""
        return self.first_use(
            lambda use, effects: effects == Effect.REFLECTS,
            "reaches variables by their names",
        )

    @cached_property
    def _needs_real_values(self) -> str:
        """Why nothing may stand in for anything, if so."""
        methods = {code.co_qualname for code in self.written}
        written = [function for function in self.functions.values() if not is_generated(function)]
        word = min((word for f in written for word in unlike_specials(f, methods)), default="")
        return self.unknown or (word and f"the model asks for `{word}` by name")

    @cached_property
    def needs_lists(self) -> str:
        """Why nothing may stand in for a list, if so."""
        if "__deepcopy__" in self.defined and "deepcopy" in self.words:
            return "the model copies its objects in its own way"
        if self.handlers and any(map(_asks_class, self.written)):
            return "the model catches exceptions, and may call a method through `__class__`"
        return self._needs_real_values or self.first_use(
            lambda _, effects: Effect.ANY_SEQUENCE not in effects, "needs real lists"
        )

    @cached_property
    def needs_floats(self) -> str:
        """Why nothing may stand in for a float, if so."""
        return self._needs_real_values or self.first_use(
            lambda use, effects: use.value is type and not effects, "looks at a value's type"
        )

    @cached_property
    def needs_cards(self) -> str:
        """Why nothing may stand in for a card, if so."""
        if self.lookups_have_effects:
            return "the model catches exceptions, or has look-ups that leave a trace"
        if any(compares_identity(code, frozenset()) for code in self.written):
            return "the model compares with `is`"
        if any(map(matches_parts, self.written)):
            return "the model takes values apart with `match`"
        if any(map(_formats_nothing, self.functions.values())):
            return "the model has `%` after a text with no field"
        if acting := self.classes.acting_card():
            return acting
        return self._needs_real_values or self.first_use(
            lambda _, effects: Effect.ANY_VALUE not in effects, "needs real cards"
        )

    @cached_property
    def needs_generators(self) -> str:
        """Why nothing may stand in for a generator, if so."""
        if asked := sorted(self.words & _OF_GENERATORS):
            return f"the model may use a generator's `{asked[0]}`"
        return self.first_use(_asks_type, "can tell a generator from a copy of it")

    @cached_property
    def unwatched(self) -> str:
        """A shared object that a game could change without the solver seeing it."""
        return self.first_use(
            lambda use, effects: not effects and is_unwatched(use.value),
            "is shared by all games, and its changes cannot be followed",
        )

    @cached_property
    def identity(self) -> bool:
        """Whether anything tells equal values apart."""
        enums = [kind for kind in self.reach.values if isinstance(kind, EnumType)]
        members = frozenset(word for kind in enums for word in kind.__members__)
        return self._any(Effect.IDENTITY) or any(
            compares_identity(code, members) for code in self.written
        )

    @cached_property
    def lookups_have_effects(self) -> bool:
        """Whether looking something up may raise and be caught, or leave a trace."""
        values = [use.value for use, _ in self._library]
        filling = any(value is defaultdict or isinstance(value, defaultdict) for value in values)
        return self.handlers or filling or "__missing__" in self.defined

    @cached_property
    def sorts(self) -> bool:
        """Whether anything may call `sorted`."""
        return any(use.value is sorted for use, _ in self._library)

    @cached_property
    def reads_errors(self) -> bool:
        """Whether a game may get hold of an exception that it catches."""
        handed = self.handlers and bool(self.unknown or "__exit__" in self.defined)
        return handed or any(map(names_an_error, self.written))

    @cached_property
    def reflects(self) -> bool:
        """Whether an attribute may be reached without being named."""
        return bool(self.unknown or self._any(Effect.REFLECTS) or self.hooks.keys() & _OPEN)

    @cached_property
    def assigns_unnamed(self) -> bool:
        """Whether an attribute may be assigned without being named."""
        opened = bool(self.sees_variables) or "__dict__" in self.words
        return opened or self._any(Effect.REFLECTS | Effect.CHANGES)

    @cached_property
    def exposed(self) -> frozenset[str] | None:
        """Attributes that may be read without being named, as a dataclass's; None if any may."""
        by_text = any(Effect.REFLECTS in method_effects(word) for word in self.words)
        if self.reflects or by_text or any(map(matches_parts, self._codes)):
            return None
        fields = [getattr(kind, "__dataclass_fields__", ()) for kind in self.reach.namespaces]
        return self.descriptors.union(*fields)

    @cached_property
    def descriptors(self) -> frozenset[str]:
        """The members of the user's classes whose reading runs code, other than methods."""
        return frozenset(
            word
            for word, member in self._members()
            if hasattr(type(member), "__get__")
            and not isinstance(
                member, FunctionType | staticmethod | classmethod | MemberDescriptorType
            )
        )

    @cached_property
    def stored(self) -> frozenset[str]:
        """The attributes that may hold any value, as they are not only the names of methods."""
        held = {
            word
            for word, member in self._members()
            if not is_users(getattr(member, "__func__", member)) or isinstance(member, type)
        }
        fields = [getattr(kind, "__dataclass_fields__", ()) for kind in self.reach.namespaces]
        spaces = [space for space in self.reach.namespaces if isinstance(space, dict)]
        return self._assigned.union(held, *fields, *spaces)

    @cached_property
    def hooks(self) -> dict[str, list[CodeType]]:
        """The user's code that runs without a call: special methods and properties, by name."""
        return {
            word: [code for code in codes if code in self.written]
            for word, codes in self.defined.items()
            if word in self.descriptors
            or (is_special(word) and word not in MAKING)
            or any(code not in self.functions and _is_method(code) for code in codes)
        }

    @cached_property
    def overloads(self) -> bool:
        """Whether an operator may meet anything but Python's own values."""
        return self.uses_numpy or bool(self.unknown or OPERATORS.intersection(self.defined))

    @cached_property
    def uses_numpy(self) -> bool:
        """Whether the model names anything of NumPy's."""
        return any(is_numpys(use.value) for use, _ in self._library)

    @cached_property
    def shows_oddly(self) -> bool:
        """Whether a library's own `repr` may fail on a value, or run the user's code.

        A `Counter` sorts its values to show them, and `__new__` can make half an object.
        """
        values = [use.value for use, _ in self._library]
        counts = any(isinstance(v, Counter) or v is Counter for v in values) or any(
            issubclass(kind, Counter) for kind in self.classes.all
        )
        compares = any(map(is_numpys, values)) or any(map(self.hooks.get, ASKING))
        made_in_a_game = any(c not in self.functions for cs in self.hooks.values() for c in cs)
        named = any(SHOWING.intersection(_texts(code)) for code in self.written)
        given = named or not SHOWING.isdisjoint(self._assigned)
        return (counts and compares) or made_in_a_game or given or "__new__" in self.words

    @cached_property
    def holds_arrays(self) -> bool:
        """Whether a shared value is a NumPy array."""
        return any(map(is_array, self.reach.values))

    @cached_property
    def holds_iterators(self) -> bool:
        """Whether a shared value is an iterator, or a function that makes one."""
        held = any(Effect.LAZY in effects and not use.function for use, effects in self._library)
        return held or any(hasattr(type(value), "__next__") for value in self.reach.values)

    @cached_property
    def changed_attributes(self) -> frozenset[str]:
        """The attributes that may be assigned or deleted anywhere but in making an object."""
        named = later_stores(self.reach)
        return named | self.shared_attributes if self.assigns_unnamed else named

    @cached_property
    def shared_attributes(self) -> frozenset[str]:
        """The attributes of the objects, classes and named modules that outlive a game."""
        reach = self.reach
        modules = [vars(m) for m in reach.values if isinstance(m, ModuleType) and is_users(m)]
        variables = {id(f.__globals__) for f in reach.functions} - set(map(id, modules))
        return frozenset(
            str(cell.key)
            for cell in reach.cells
            if id(cell.holder) not in variables and cell.get() is not ABSENT
        )

    @cached_property
    def _assigned(self) -> frozenset[str]:
        """The names that a game may give a value to, on an object or in the body of a class."""
        return frozenset(
            use.name
            for code in self.functions
            for use in uses(code)
            if use.operation in ("STORE_ATTR", "STORE_NAME")
        )

    @cached_property
    def tells_stops_apart(self) -> bool:
        """Whether it may notice that a generator turns StopIteration into RuntimeError."""
        kinds = (StopIteration, RuntimeError, *[next] * self.handlers)
        return any(use.value is kind for use, _ in self._library for kind in kinds)

    def is_built_in(self, word: str) -> bool:
        """Whether a method of that name can only be a generator's, an array's or Python's own."""
        return not (self.reflects or word in self.defined or word in self.stored)

    def strange_specials(self) -> list[str]:
        """The special names that the model reads, and that may open an object up."""
        read = {use.name for code in self.written for use in uses(code) if use.is_attribute}
        texts = {text for code in self.written for text in code.co_consts if type(text) is str}
        read |= texts - {"__main__"}  # for `hasattr`
        return sorted(filter(is_special, read - _PLAIN_SPECIALS - self.defined.keys()))

    def _members(self) -> Iterator[tuple[str, Any]]:
        for space in self.reach.namespaces:
            if isinstance(space, type):
                yield from vars(space).items()
        for cell in self.reach.cells:
            in_module = any(cell.holder is vars(module) for module in self.reach.modules[1:])
            if in_module and not draw_method(value := cell.get()):
                yield str(cell.key), value

    def _any(self, effect: Effect) -> bool:
        return any(effect in effects for _, effects in self._library)

    def first_use(self, test: Any, problem: str) -> str:
        """The `problem`, said of the first library object that passes a test; else nothing."""
        for use, effects in self._library:
            if test(use, effects):
                code = use.function and use.function.__code__
                where = f" ({place(code.co_filename, use.line)})" if code else ""
                return f"`{use.spelling}`{where} {problem}"
        return ""


def _asks_type(use: LibraryUse, effects: Effect) -> bool:
    asks = any(use.value is function for function in (type, getattr, hasattr))
    return asks and use.followed_by != "self"


def _asks_class(code: CodeType) -> bool:
    """Whether `__class__` is read of anything but `self`, and for more than its name."""
    words = ["", *(use.name for use in uses(code)), ""]
    return "__class__" in code.co_names and any(
        word == "__class__" and before != "self" and after != "__name__"
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )


def _is_method(code: CodeType) -> bool:
    """Whether a function is written in a class."""
    owner = code.co_qualname.split(".")[-2:-1]
    return owner not in ([], ["<locals>"]) and code.co_name not in MAKING and "<" not in owner[0]


def _formats_nothing(function: FunctionType) -> bool:
    source = peek_source(function)
    for node in ast.walk(source.tree) if source else ():
        match node:
            case ast.BinOp(ast.Constant() | ast.Name() as left, ast.Mod()):
                text = look_up(function, left.id) if isinstance(left, ast.Name) else left.value
                if type(text) is str and "%" not in text.replace("%%", ""):
                    return True
    return False


def _texts(code: CodeType) -> list[str]:
    """The constant texts, with the keys of a dict and the keywords of a call."""
    parts = (part for x in code.co_consts for part in (x if type(x) is tuple else [x]))
    return [part for part in parts if type(part) is str]


def _words(code: CodeType) -> tuple[str, ...]:
    return (*code.co_names, *code.co_freevars)
