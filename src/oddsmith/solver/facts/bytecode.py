"""What a function's instructions show, for code whose source may be missing."""

import dis
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from types import (
    CodeType,
)

_PATTERNS = [dis.opmap[f"MATCH_{kind}"] for kind in ("CLASS", "SEQUENCE", "MAPPING")]


_CATCHING = dis.opmap["PUSH_EXC_INFO"]


_IS = dis.opmap["IS_OP"]


_BARE_RAISE = dis.opmap["RAISE_VARARGS"], 0


def matches_parts(code: CodeType) -> bool:
    """Whether `code` has a pattern that takes a value apart."""
    return any(operation in code.co_code[::2] for operation in _PATTERNS)


def _instructions(code: CodeType) -> Iterator[tuple[int, int]]:
    return zip(code.co_code[::2], code.co_code[1::2], strict=True)


@lru_cache(maxsize=1024)
def compares_identity(code: CodeType, members: frozenset[str]) -> bool:
    """Whether `code` uses `is` with other than None, True, False or a member of an enum."""
    if _IS not in code.co_code[::2]:
        return False
    return any(
        step.opcode == _IS and (step.is_jump_target or not _loads_a_singleton(before, members))
        for before, step in pairwise(dis.get_instructions(code))
    )


def _loads_a_singleton(step: dis.Instruction, members: frozenset[str]) -> bool:
    return (
        (step.opname == "LOAD_ATTR" and step.argval in members)
        or (step.opname == "LOAD_CONST" and type(step.argval) in (type(None), bool))
        or (step.opname == "LOAD_GLOBAL" and step.argval == "NotImplemented")
        or step.opname == "LOAD_COMMON_CONSTANT"  # 3.14's own check for `any`, `all`, `tuple`
    )


def catches(code: CodeType) -> bool:
    """Whether `code` has an `except`, a `finally` or a `with`."""
    return _CATCHING in code.co_code[::2]


def names_an_error(code: CodeType) -> bool:
    """Whether `code` has an `except ... as`."""
    steps = [s.opname for s in dis.get_instructions(code)] if catches(code) else []
    steps = [s for s in steps if s not in ("EXTENDED_ARG", "NOT_TAKEN", "COPY")]
    return any(
        step in ("CHECK_EXC_MATCH", "CHECK_EG_MATCH") and steps[at + 2] != "POP_TOP"
        for at, step in enumerate(steps)
    )


def raises_again(code: CodeType) -> bool:
    """Whether `code` has a bare `raise`, and no handler of its own for that to be in."""
    return _BARE_RAISE in _instructions(code) and not catches(code)
