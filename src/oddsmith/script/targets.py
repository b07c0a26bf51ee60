"""Decides what FILE, FILE:LINE or FILE:NAME asks for: a function as it is, or a script's rounds."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from oddsmith.errors import InputError, ModelError, OddsmithError
from oddsmith.model.code import scopes
from oddsmith.model.code.source import place
from oddsmith.model.code.syntax import walk
from oddsmith.model.failures import at_line
from oddsmith.model.reading import read_model
from oddsmith.script import games
from oddsmith.script.function.loading import Loaded, load_model, split_target
from oddsmith.script.rounds.refusals import NoTrials, OneGame
from oddsmith.script.rounds.whole_run import the_one_game
from oddsmith.script.source.batches import sized_draws
from oddsmith.script.source.files import parse
from oddsmith.script.source.last_resort import lone_loop
from oddsmith.script.source.loops import find_loops, without_batches
from oddsmith.script.source.outline import Outline
from oddsmith.script.source.siblings import with_siblings
from oddsmith.script.trials import Findings, Question, answer_trials

T = TypeVar("T")


@dataclass(frozen=True)
class Study:
    """A script, and which part of it is asked about: all, the loop at `line`, or `function`."""

    outline: Outline
    arguments: Sequence[str] = ()
    line: int | None = None
    function: str = ""
    said: set[str] = field(default_factory=set)
    """The notes that the user has had."""

    @property
    def name(self) -> str:
        return self.function or self.outline.path.name + (f":{self.line}" if self.line else "")

    @property
    def plays_function(self) -> bool:
        """Whether a round is one call of `function`, and not of a loop in it."""
        return bool(self.function) and games.gives_an_outcome(self.outline, self.function)

    @property
    def __signature__(self) -> inspect.Signature:
        """The constants that can be set, as if they were parameters."""
        kind = inspect.Parameter.KEYWORD_ONLY
        known = games.constants(self.outline, self.function)
        return inspect.Signature([inspect.Parameter(n, kind, default=x) for n, x in known.items()])

    def __call__(self, answer: Callable[[Question], T], settings: Mapping[str, Any]) -> Findings[T]:
        """Have each of its trial loops answered. Raises if none can be."""
        outline = self.outline
        self._check(settings)
        if name := self.function or games.uncalled(outline, self.line):
            outline, settings = games.with_call(outline, name, settings, plays=self.plays_function)
        among = loops = [loop for loop in find_loops(outline) if loop.index not in settings]
        if self.plays_function:
            among = [loop for loop in loops if loop.node is outline.module.body[-1]]
        elif self.function:
            inside = set(walk(outline.reached(games.definition(outline, self.function))))
            among = [loop for loop in loops if loop.node in inside]
        elif self.line:
            among = [loop for loop in loops if loop.line == self.line][:1]
        picked = bool(self.line) or self.plays_function
        trials = partial(
            answer_trials, outline, settings=settings, arguments=self.arguments, answer=answer
        )
        found = trials(loops, among=(whole := without_batches(among, outline)), picked=picked)
        if whole != among and (found.refusals or not found.answers):
            found = trials(loops, among=among, picked=picked)
        if found.answers:
            return found
        # The script's loops are not trials. Its arrays may hold those, or it may be one game.
        refused = [loop for loop in loops if loop.line in found.refusals]
        others = []
        if not self.plays_function and not any(loop.named_as_trials for loop in refused):
            if not self.line and sized_draws(outline):
                from oddsmith.script.arrays.answers import answer_arrays  # which loads NumPy

                other = answer_arrays(outline, settings, self.arguments, answer)
                if other.answers:
                    return other
                found.refusals = other.refusals | found.refusals
            others.append(the_one_game(outline, loops, self.line, refused))
        others.append(None if self.plays_function else lone_loop(outline, among))
        for loop in filter(None, others):
            if all(isinstance(e, NoTrials | OneGame) for e in found.refusals.values()):
                other = trials([loop], among=[loop], picked=loop.kind == "whole run")
                if other.answers:
                    return other
                found.refusals = found.refusals or other.refusals
        if self.line and not among and not found.refusals:
            problem = "no loop that counts its rounds and draws begins on this line."
            raise InputError(f"{place(outline.file, self.line)}: {problem}{self._commands()}")
        raise self._refusal(found)

    def _check(self, settings: Mapping[str, Any]) -> None:
        known = games.constants(self.outline, self.function)
        for name in settings.keys() - known.keys():
            guess = "".join(f" Did you mean '{n}'?" for n in get_close_matches(name, known, 1))
            listed = f" It has {', '.join(known)}." if known else ""
            raise InputError(f"{self.name} has no constant '{name}' to set.{guess}{listed}")

    def _refusal(self, found: Findings[Any]) -> OddsmithError:
        outline = self.outline
        for error in found.refusals.values():
            others = "" if self.function or self.line else self._commands(loops=False)
            return type(error)(f"{error}{others}")
        if not outline.draws(outline.module):
            return InputError(
                f"{outline.path} has no chance in it: nothing is drawn from random or numpy.random."
            )
        if self.function:
            problem = (
                f"{self.function}() returns nothing and has no trial loop, so it has no outcome to "
                "count. Return the outcome of the game."
            )
            line = games.definition(outline, self.function).lineno
            return InputError(at_line(outline.file, line, problem) + self._commands())
        if self.line:
            problem = f"{place(outline.file, self.line)}: the script never gets to this loop."
            return InputError(problem + self._commands(loops=False))
        advice = self._commands() or " Put one game in a function that returns its outcome."
        return InputError(f"{outline.path} runs no loop that is clearly one of trials.{advice}")

    def _commands(self, *, loops: bool = True) -> str:
        """The commands that could be meant."""
        outline = self.outline
        rows = {
            f"{name}{''.join(f' --set {p}=VALUE' for p in games.required(outline, name))}": (
                "one call" if games.gives_an_outcome(outline, name) else "its trial loop"
            )
            for name in games.playable(outline)
            if name != self.function and outline.is_own(games.definition(outline, name).lineno)
        }
        for loop in find_loops(outline) if loops else ():
            if not loop.owner or loop.averaged or loop.named_as_trials:
                rows[str(loop.line)] = "one round of that loop"
        lines = [f"\n    oddsmith run {outline.path}:{what}  # {why}" for what, why in rows.items()]
        return "\nThese can be asked for:" + "".join(lines) if lines else ""


def load_target(
    target: str, names: Collection[str] = (), arguments: Sequence[str] = ()
) -> Loaded | Study:
    """A function that is a model as it stands, or else the script to take rounds from.

    `names` are those that the user gives values to.
    """
    file, name = split_target(target)
    outline = Outline(parse(path := Path(file).expanduser()), path)
    if name.isdecimal():
        return Study(with_siblings(outline), arguments, line=int(name))
    if not name and not (name := games.only_game(outline, names)):
        return Study(with_siblings(outline), arguments)
    if not games.is_defined(outline, name) or not games.can_be_called(outline, name):
        return load_model(f"{file}:{name}")
    study = Study(outline, arguments, function=name)
    if not study.plays_function:
        return study
    games.refuse_missing_objects(outline, name, names)
    constants = set(scopes.writes(outline.module)) & set(names) - set(
        games.parameters(outline, name)
    )
    if (
        "." in name
        or path.suffix.lower() == ".ipynb"
        or constants
        or arguments
        or games.needs_lifting(outline, name, names)
    ):
        return study
    try:
        loaded = load_model(f"{file}:{name}")
    except ModelError as error:
        if "while the file was being loaded" in str(error):  # the game may not need what failed
            return study
        raise
    if games.rebinds_globals(outline, name):
        try:
            read_model(loaded.function, dict.fromkeys(games.required(outline, name)))
        except ModelError:
            return study
    return loaded
