"""Lifts the body of a trial loop into a model, at the moment when the script gets to the loop.

    for _ in range(100_000):              def round():
        if roll() == 6:                       wins = 0
            wins += 1             ->          if roll() == 6:
                                                  wins += 1
                                              return (wins,)

What the body assigns is the round's own. If the engine then finds that a round sees what the last
one left, that value becomes the state of a chain, and the function becomes its step.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from oddsmith.errors import ModelError
from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import walk
from oddsmith.model.failures import CarriedState, at_line
from oddsmith.model.outcomes import BadOutcome, as_outcome
from oddsmith.model.shared.reach import is_array
from oddsmith.script.rounds.asides import (
    refilled_lists,
    with_resets_first,
    without_figures,
    without_followers,
)
from oddsmith.script.rounds.indexes import (
    keep_ends_of_paths,
    number_nothing,
    take_slots,
)
from oddsmith.script.rounds.lifted import Lifted, Round
from oddsmith.script.rounds.refusals import (
    NoTrials,
    refuse_exits,
    refuse_one_long_game,
    refuse_slip,
)
from oddsmith.script.rounds.tallies import (
    Tally,
    only_added_to,
    places_of,
    reads_keys,
    running_records,
    split_entries,
    tally_at,
)
from oddsmith.script.rounds.unknown import Unknown
from oddsmith.script.source.additions import added, sums_in
from oddsmith.script.source.loops import MANY_ROUNDS, exits
from oddsmith.script.source.outline import mentioned

# Python gives the name of a local variable that has no value only in its message.
_UNBOUND = re.compile(r"(?:cannot access (?:local|free) variable|NameError: name) '(\w+)'")


class Lifting(Lifted):
    """One round of a trial loop."""

    def __init__(self, *around: Any) -> None:
        super().__init__(*around)
        self._unset: set[str] = set()
        self._carried: dict[str, Any] = {}
        self._body = with_resets_first(self._body, self._outline, self.loop.index)

    def round(self) -> Round:
        """The model, with all that is so far known to be carried."""
        before = [f"{t.place} = {t.empty}" for t in self.tallies if t.empty]
        before += [f"{name} = None; del {name}" for name in sorted(self._unset - {*self._carried})]
        readings = [tally.reading for tally in self.tallies]
        start: list[Any] = [None] * len(readings)
        for at, (name, value) in enumerate(self._carried.items(), len(readings)):
            thaw = type(value).__name__ if type(value) in (list, set) else ""
            before.append(f"{name} = {thaw}(_state[{at}])")
            readings.append(
                f"tuple({name})" if thaw == "list" else f"frozenset({name})" if thaw else name
            )
            start.append(as_outcome(value))
        body = self._body
        if exits(body, ast.Continue):
            once = self._written("for _once in range(1): pass")[0]
            assert isinstance(once, ast.For)
            once.body, body = body, [once]
        after = self._written(f"return ({''.join(f'{text}, ' for text in readings)})")
        statements = [*self._written("\n".join(before)), *body, *after]
        constants = {name: value for t in self.tallies for name, value in t.constants.items()}
        function = self._function(statements, "_state" if self._carried else "", constants)
        return Round(function, self.tallies, [*self._carried], tuple(start))

    def carry(self, error: ModelError) -> bool:
        """Carry the value that a round was found to take from the last. False if there is none."""
        changed = error.name if isinstance(error, CarriedState) else ""
        name, known = carried_by(error), self._known()
        if not name:
            return False
        if name == self.loop.index:
            raise self._reads_index()
        written = {*scopes.writes(*self._body)}.union(*self._helpers.values())
        places = places_of(name, self.values) if changed else []
        if changed and not places and name in written and name not in {*known, *self._unset}:
            self._unset.add(name)  # it has no value yet, so perhaps each round gives it one
            return True
        if name in known or name in self._unset:
            places.append((name, known.get(name)))
        places = [(at, _before_loop(value)) for at, value in places if at not in self._carried]
        if not places:
            return False
        if not all(_can_be_state(value) for _, value in places):
            problem = (
                f"'{name}' goes on from round to round, so the rounds are not separate trials. If "
                "each is a game of its own, make it anew inside the loop. If the whole loop is one "
                "game, put it in a function that returns the outcome."
            )
            raise ModelError(at_line(self._outline.file, self.loop.line, problem))
        refuse_slip(name, [*self._body, *self._helpers], self._outline.file)
        self._carried.update(places)
        return True

    def _find_tallies(self) -> None:
        loop, helpers = self.loop, self._helpers
        refuse_exits(loop, self._body, self._outline.file)
        number_nothing(self._body, loop.index, list(helpers))
        self._renew_refilled_lists()
        entries, records = self._split_mixed_dicts(), self._drop_running_records()
        own_index = {loop.index} - set(scopes.writes(*self._body))
        self._body, self.figures = without_figures(
            self._body, own_index | sums_in(self._body).difference(*helpers.values()), self._outline
        )
        self.figures |= records
        known: dict[str, Any] = self._known() | (
            {loop.gathers: 0 if self._sums_up() else []} if loop.gathers else {}
        )
        self.tallies = take_slots(self._body, loop.index, lambda e: eval(ast.unparse(e), known))
        refusal = None
        if own_index & scopes.reads(*self._body).union(*helpers.values()):
            refusal, surely = self._reads_index(), loop.averaged or loop.named_as_trials
            self._body, followers = without_followers(self._body, loop.index, self._outline)
            if not (surely and followers) or followers.keys() & {t.place for t in self.tallies}:
                raise refusal
            self.figures |= followers
        ends = keep_ends_of_paths(self._body)
        for key, use in only_added_to(self._body, helpers).items():
            if key.startswith("."):
                places = places_of(key[1:], self.values)
            else:
                places = [(key, known[key])] if key in known else []
                if (
                    places
                    and type(known[key]) is not dict
                    and reads_keys(key, [*self._body, *helpers])
                ):
                    continue
            for name, value in places:
                if tally := tally_at(name, value, use, len(self.tallies)):
                    self.tallies.append(replace(tally, ends=name in ends))
        split = {entry.partition("[")[0] for entry in entries.values()}
        names = {key: [*{*each} - split] for key, each in self.reach().names.items()}
        # A tally that the round can get at by another name may be read after all.
        self.tallies = [
            t for t in self.tallies if not _is_aliased(known.get(t.place), t.place, names)
        ]
        lines = {
            getattr(n, "id", None) or getattr(n, "attr", ""): n.lineno
            for n in reversed(walk([*self._body, *helpers]))
            if isinstance(n, ast.Name | ast.Attribute)
        }
        self.tallies = [replace(t, name=entries.get(t.name, t.name)) for t in self.tallies]
        self.figures = {entries.get(name, name): at for name, at in self.figures.items()}
        self.tallies.sort(key=lambda tally: lines.get(tally.place.rpartition(".")[2], 0))
        for tally in self.tallies:
            if getattr(value := known.get(tally.place), "size", 0) >= MANY_ROUNDS and (
                is_array(value) and not tally.keyed and tally.kind == "value"
            ):
                problem = (
                    f"each round adds to all of '{tally.name}', so those look like the trials."
                )
                raise self._no_trials(loop.line, problem)
        if refusal and not any(map(self._goes_by_chance, self.tallies)):
            raise refusal
        if not self.tallies:
            kept = f" '{min(self.figures)}' is a running figure." if self.figures else ""
            raise self._no_trials(
                loop.line,
                f"this loop keeps no tally of its rounds, such as `wins += 1`, that is not "
                f"also read in it.{kept}",
            )

    def _renew_refilled_lists(self) -> None:
        """A list whose every item is overwritten carries nothing, so each round gets a new one."""
        known = self._known()
        for name, count in refilled_lists(self._body, self._outline).items():
            items, n = known.get(name), known.get(ast.unparse(count), getattr(count, "value", None))
            whole = type(items) is list and type(n) is int and len(items) == n
            if whole and not _is_aliased(items, name, self.reach().names):
                self._body[:0] = self._written(f"{name} = [0] * {n}")

    def _split_mixed_dicts(self) -> dict[str, str]:
        """Take apart each dict that is no tally as a whole. Gives each variable's entry."""
        found: dict[str, str] = {}
        apart = {*only_added_to(self._body, self._helpers), *mentioned(*self._helpers)}
        for name, table in self.values.items():
            if type(table) is dict and name not in apart:
                shared = _is_aliased(table, name, self.reach().names)
                for variable, key in (
                    {} if shared else split_entries(self._body, name, table)
                ).items():
                    found[variable], self._local[variable] = f"{name}[{key!r}]", table[key]
        return found

    def _goes_by_chance(self, tally: Tally) -> bool:
        """False for a count of the rounds themselves."""
        steps = [step for s in self._body if (step := added(s))]
        return not any(ast.unparse(to) == tally.place and not mentioned(by) for to, by in steps)

    def _drop_running_records(self) -> dict[str, ast.stmt]:
        """Leave out `self.history.append(self.wins)`, where `wins` only counts up."""
        found = running_records(self._body, self._helpers)
        idle = {(s.lineno, s.col_offset) for s in found}
        self._drop(lambda statement: (statement.lineno, statement.col_offset) in idle)
        return {name: statement for statement, name in found.items()}

    def refuse_one_long_game(self) -> None:
        names, figures = {tally.name for tally in self.tallies}, [*self.figures.values()]
        refuse_one_long_game(self.loop, self._body, names, figures, self._outline)

    def _sums_up(self) -> bool:
        return any(
            isinstance(n, ast.AugAssign) and ast.unparse(n.target) == self.loop.gathers
            for n in walk(self.loop.body)
        )

    def _reads_index(self) -> NoTrials:
        index = self.loop.index
        lines = [
            n.lineno for n in walk([*self._body, *self._helpers]) if getattr(n, "id", "") == index
        ]
        return self._no_trials(
            min(lines, key=lambda line: (line < self.loop.line, line), default=self.loop.line),
            f"this reads '{index}', which counts the rounds of the loop of line {self.loop.line}, "
            "so they are not alike. Put one whole game in a function that returns its outcome.",
        )


def carried_by(error: ModelError) -> str:
    """The variable that a round may take from the last, if that is what the error is about."""
    unbound = _UNBOUND.search(str(error))
    return error.name if isinstance(error, CarriedState) else unbound[1] if unbound else ""


def _before_loop(value: Any) -> Any:
    if isinstance(value, Unknown) and value.was is None:
        raise value.error
    return value.was if isinstance(value, Unknown) else value


def _can_be_state(value: Any) -> bool:
    items = value if type(value) in (list, set) else [value]
    try:
        return all(
            type(as_outcome(item)) is type(item) or not hasattr(item, "__len__") for item in items
        )
    except BadOutcome:
        return False


def _is_aliased(value: Any, name: str, names: Mapping[int, list[str]]) -> bool:
    return isinstance(value, list | dict | set) and bool(set(names.get(id(value), ())) - {name})
