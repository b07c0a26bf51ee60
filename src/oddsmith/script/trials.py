"""Decides which of the loops that a script gets to are its trial loops, and has each answered."""

import ast
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Generic, NoReturn, TypeVar

from oddsmith.errors import ModelError, OddsmithError
from oddsmith.model.code.source import place
from oddsmith.model.code.syntax import walk
from oddsmith.model.failures import at_line
from oddsmith.model.shared.reach import ATOMS, is_array
from oddsmith.script.effort import Effort
from oddsmith.script.rounds.lifted import Lifted, Round
from oddsmith.script.rounds.lifting import Lifting
from oddsmith.script.rounds.refusals import NoTrials, OneGame
from oddsmith.script.rounds.unknown import Unavailable
from oddsmith.script.run.running import NeedsResults, Run, Stop
from oddsmith.script.run.steps import Plan
from oddsmith.script.run.surroundings import Asked
from oddsmith.script.source.loops import MANY_ROUNDS, OUTCOME, Loop
from oddsmith.script.source.outline import Outline, base_of, mentioned, stored_into

T = TypeVar("T")

_LONG_RUN = 1000
_MOST_ANSWERS = 100
_LONGEST_GAME = 100_000
_MOST_REPEATS = 50
_COSTLY = 10
_MOST_VISITS = 20_000


@dataclass(frozen=True)
class Question:
    """A round to be answered. `picked` is whether the user has named its loop."""

    round: Round
    loop: Loop
    picked: bool
    effort: Effort


@dataclass(frozen=True)
class Answered(Generic[T]):
    """One loop at one setting. `inputs` shows what its rounds take from the script."""

    loop: Loop
    round: Round
    answer: T
    inputs: dict[str, str]
    drawn: dict[str, int]
    left_out: list[str]


@dataclass
class Findings(Generic[T]):
    """What a run of a script has given."""

    answers: list[Answered[T]] = field(default_factory=list)
    refusals: dict[int, OddsmithError] = field(default_factory=dict)
    """By line, why a loop that looks like trials has no answer."""
    short: dict[Loop, int] = field(default_factory=dict)
    """The loops with too few rounds to be taken for trials."""
    notes: list[str] = field(default_factory=list)
    _efforts: dict[Loop, Effort] = field(default_factory=dict)

    def effort_for(self, loop: Loop, file: str) -> Effort:
        """The work on a loop so far. Raises `Stop`, with a note, if there has been enough."""
        effort = self._efforts.setdefault(loop, Effort())
        if len(self.answers) == _MOST_ANSWERS or effort.is_used_up:
            self.stop(loop, file)
        return effort

    def stop(self, loop: Loop, file: str) -> NoReturn:
        self.notes.append(
            f"{place(file, loop.line)}: the script goes on, but the answers stop after "
            f"{len(self.answers)}. Fix a setting with --set, or pick a loop."
        )
        raise Stop


def answer_trials(
    outline: Outline,
    loops: list[Loop],
    settings: Mapping[str, Any],
    arguments: Sequence[str],
    answer: Callable[[Question], T],
    *,
    among: Collection[Loop],
    picked: bool,
) -> Findings[T]:
    """Call `answer` with a round of each trial loop `among` these."""
    while True:
        visitor = _Visitor(outline, loops, among, picked, answer)
        run = Run(Plan(outline, loops, settings), settings, arguments, visitor.visit)
        try:
            run.start()
        except NeedsResults as needs:  # so that loop is set-up, such as data to resample
            loops = [loop for loop in loops if loop is not needs.loop]
            continue
        for line, error in run.blocked.items():
            if isinstance(error, NeedsResults):
                problem = (
                    "this goes by the results of the trials, which are not run. "
                    "Use --sweep to try its settings."
                )
                for last in visitor.findings.answers[-1:]:
                    given = [f"{key}={text}" for key, text in last.inputs.items() if key != text]
                    problem += f" The last answer is for {', '.join(given)}." * bool(given)
                error = ModelError(at_line(outline.file, line, problem))
            if str(error) not in map(str, visitor.findings.refusals.values()):
                visitor.findings.refusals.setdefault(line, error)
        return _without_tables(visitor.findings, loops)


def _without_tables(findings: Findings[T], loops: list[Loop]) -> Findings[T]:
    """A loop that only fills a table for trials that are refused is no answer in their place."""
    refused = walk(loop.node for loop in loops if loop.line in findings.refusals)
    read = {base_of(node) for node in refused if isinstance(node, ast.Subscript)}
    findings.answers = [
        each
        for each in findings.answers
        if each.loop.averaged
        or each.loop.line in findings.refusals
        or not all(tally.name in read for tally in each.round.tallies)
    ]
    return findings


class _Visitor(Generic[T]):
    def __init__(
        self,
        outline: Outline,
        loops: list[Loop],
        among: Collection[Loop],
        picked: bool,
        answer: Callable[[Question], T],
    ) -> None:
        self._outline, self._among, self._picked, self._answer = outline, among, picked, answer
        self._inner = {loop: _inside(loop, loops, outline) for loop in loops}
        self.findings: Findings[T] = Findings()
        self._seen: set[tuple[Loop, str]] = set()
        self._visits = self._repeats = 0

    def visit(self, loop: Loop, run: Run, frame: FrameType) -> bool:
        self._visits += 1
        if self._visits > _MOST_VISITS and self.findings.answers:
            self.findings.stop(self.findings.answers[-1].loop, self._outline.file)
        if self._visits > _MOST_VISITS or self._repeats > _MOST_REPEATS:
            raise Stop
        rounds, inner = _rounds(loop, frame), self._inner[loop]
        picked = self._picked and loop in self._among
        if loop not in self._among and any(other in self._among for other in inner):
            return False
        if loop.kind == "whole run":
            if (rounds or 0) > _LONGEST_GAME:
                raise Stop
        elif not picked and rounds is not None and not _looks_like_trials(loop, rounds, inner):
            self.findings.short.setdefault(loop, rounds)
            return False
        lifting = run.lifting(loop, frame)
        try:
            with lifting.prepared():
                if loop in self._among:
                    run.check(lifting)
                    if lifting.draws() or OUTCOME in mentioned(loop.node):
                        self._take(
                            lifting, run, picked or (rounds or _LONG_RUN) >= _LONG_RUN, picked
                        )
        except NeedsResults as needs:
            if not needs.loop.averaged and needs.loop is not loop:
                raise
            problem = (
                f"this loop goes by the results of the loop of line {needs.loop.line}. "
                "Give them with --set."
            )
            self._refuse(loop, ModelError(at_line(self._outline.file, loop.line, problem)))
        except NoTrials as error:
            if not picked and any(map(_is_surely_trials, inner)):
                return False  # it goes through the settings of another loop
            if picked or rounds is None or rounds >= MANY_ROUNDS:
                self._refuse(loop, error)
            else:
                return False
        except OddsmithError as error:
            self._refuse(loop, error)
        altered = [base_of(target) for s in loop.body for target in stored_into(s)]
        lists = [name for name in altered if not lifting.tallies or loop.kind == "whole run"]
        lists += [f".{name}" for name in lifting.set_attributes if loop.kind == "whole run"]
        names = [*(tally.name for tally in lifting.tallies), *lifting.figures, *lists]
        run.skip(loop, frame, [re.sub(r"\[[^.]*$", "", name) for name in names])
        return True

    def _refuse(self, loop: Loop, error: OddsmithError) -> None:
        costly = not isinstance(error, NoTrials)  # an engine may have worked for seconds to refuse
        self._repeats += (loop.line in self.findings.refusals) * (_COSTLY if costly else 1)
        if loop in self._among:
            self.findings.refusals.setdefault(loop.line, error)

    def _take(self, lifting: Lifted, run: Run, long: bool, picked: bool) -> None:
        loop, findings = lifting.loop, self.findings
        if (key := (loop, _fingerprint(lifting))) in self._seen:
            self._repeats += 1
            return
        if not picked and isinstance(lifting, Lifting):
            lifting.refuse_one_long_game()
        self._seen.add(key)
        effort, inputs = findings.effort_for(loop, self._outline.file), lifting.inputs()
        drawn = {name: line for name, line in run.drawn.items() if name in lifting.values}
        if drawn and loop.kind == "whole run":
            raise Stop  # the game began before the loop
        if loop.kind == "round" and loop.owner:
            drawn = run.drawn_lists_in(lifting) | drawn
        while True:
            one = lifting.round()
            if one.carried and not long:
                problem = (
                    f"'{one.carried[0]}' is carried from round to round, so this loop looks like "
                    "one game. Put it in a function that returns the outcome. For its long run: "
                    f"oddsmith run {self._outline.path}:{loop.line}"
                )
                raise OneGame(at_line(self._outline.file, loop.line, problem))
            try:
                with run.surroundings.lifted():
                    answer = self._answer(Question(one, loop, picked, effort))
                break
            except ModelError as error:
                if not lifting.carry(error):
                    raise
        drawn = {name: line for name, line in drawn.items() if name not in one.carried}
        effort.count(answer)
        self._repeats = 0
        findings.answers.append(Answered(loop, one, answer, inputs, drawn, sorted(lifting.figures)))
        if getattr(answer, "partial", False):
            raise Stop


def _inside(loop: Loop, loops: list[Loop], outline: Outline) -> list[Loop]:
    nodes = set(walk(outline.reached(loop.node)))
    return [other for other in loops if other is not loop and other.node in nodes]


def _rounds(loop: Loop, frame: FrameType) -> int | None:
    """How many rounds the loop is about to have, if that is known."""
    try:
        return int(eval(ast.unparse(loop.count), {**frame.f_globals, **frame.f_locals, **_PLAIN}))
    except (Exception, Unavailable, Asked):
        return None


_PLAIN = {"len": len, "range": range, "int": int, "abs": abs}


def _looks_like_trials(loop: Loop, rounds: int, inner: list[Loop]) -> bool:
    if rounds >= MANY_ROUNDS:
        return True
    if any(map(_is_surely_trials, inner)) and not (
        loop.named_as_trials and not any(i.averaged for i in inner)
    ):
        return False
    return loop.named_as_trials or (loop.averaged and rounds > 1) or (bool(inner) and rounds >= 20)


def _is_surely_trials(loop: Loop) -> bool:
    written = [n.value for n in walk([loop.count]) if isinstance(n, ast.Constant)]
    return (
        loop.averaged
        or loop.named_as_trials
        or any(type(n) is int and n >= 10 * _LONG_RUN for n in written)
    )


def _fingerprint(lifting: Lifted) -> str:
    """Text that is the same for two visits only if their rounds are."""
    reach = lifting.reach()
    own = {tally.place.rpartition(".")[2] for tally in lifting.tallies}
    cells = [cell.get() for cell in reach.cells if cell.key not in own]
    values = [value for value in reach.values if not own.issuperset(reach.names[id(value)])]
    return repr(
        [_contents(value) for value in (*cells, *values)] + [t.empty for t in lifting.tallies]
    )


def _contents(value: Any) -> Any:
    if is_array(value):
        return value.tolist()
    plain = type(value) in ATOMS or isinstance(value, list | tuple | dict | set | frozenset)
    return value if plain else getattr(value, "__code__", None) or object.__repr__(value)
