"""Numbers the programs, tries each, and writes down one that disagrees as a file that runs."""

import random
from contextlib import suppress
from dataclasses import dataclass

from tests.solver.generated.families import FAMILIES, Program
from tests.solver.generated.verdict import (
    IN_TRAYS,
    NATIVE,
    WAYS,
    Expected,
    expected_of,
    judge,
    loaded,
)
from tests.solver.oracle import TooManyPaths

_SCRIPT = """\
{listing}

if __name__ == "__main__":  # with the root of the project on PYTHONPATH
    from tests.solver.generated.verdict import solved

    print("oracle:", {odds!r})
    print("engine:", dict(solved(model, {way!r})))
"""


@dataclass(frozen=True)
class Trial:
    """One program, and how the engine did on it."""

    name: str
    family: str
    way: str
    program: Program
    expected: Expected
    result: str
    reason: str

    def listing(self):
        """The program under its verdict."""
        lines = [f"{self.name}, {self.way}: {self.result}", *self.reason.splitlines()]
        return "".join(f"# {line}\n" for line in lines) + self.program.source

    def script(self):
        """The listing, with code that shows both answers."""
        odds = {outcome: float(p) for outcome, p in self.expected.odds.items()}
        return _SCRIPT.format(listing=self.listing(), odds=repr(odds), way=self.way)


def programs(numbers, families=tuple(FAMILIES), way=None):
    """For each number, a program that the oracle can finish and that has not come up before."""
    seen = set()
    for number in numbers:
        family = families[number % len(families)]
        pick, expected = random.Random(f"{family} {number}").randrange, None
        for _ in range(1000):
            program = FAMILIES[family](pick)
            program = program.for_compiling() if way == NATIVE else program
            if hash(program) not in seen:
                seen.add(hash(program))
                with suppress(TooManyPaths):
                    expected = expected_of(program)
                    break
        else:
            raise LookupError(f"The grammar of {family} has run out of programs.")
        usual = IN_TRAYS if family == "pools" else list(WAYS)[pick(len(WAYS))]
        yield f"{family}_{number}", family, way or usual, program, expected


def trials(numbers, folder, families=tuple(FAMILIES), only_way=None):
    """A `Trial` for each number. The families take turns, and `folder` is for scratch files."""
    for name, family, way, program, expected in programs(numbers, families, only_way):
        with loaded(program.source, folder) as model:
            yield Trial(name, family, way, program, expected, *judge(model, expected, way))
