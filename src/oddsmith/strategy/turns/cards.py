"""Works out what each card is worth."""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from oddsmith.compiler.routines import compiled
from oddsmith.errors import ModelError, TooLargeError
from oddsmith.model.capture.binding import capture
from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import assign, placed
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import read_model
from oddsmith.model.rng.decisions import view_at
from oddsmith.solver.choices.exploring import explore, unit_of
from oddsmith.solver.facts.copying import needs_replay
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.native.tables import extend, new_table, with_room
from oddsmith.solver.paths.assumptions import Assumptions
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.choices import CHANCE, END, ChoiceGraph, as_number
from oddsmith.solver.paths.signals import Overrun, Restart, flying
from oddsmith.solver.shortcuts.catalog import Shortcuts
from oddsmith.solver.shortcuts.rewards import running_totals
from oddsmith.solver.states.packing import Packer
from oddsmith.solver.states.thawing import thaw
from oddsmith.strategy.grading import NoDraws
from oddsmith.strategy.question import Question
from oddsmith.strategy.turns import loops
from oddsmith.strategy.turns.loops import ABOUT, DEPTH, FILLED, NEED, SETTLED, Code, Memory
from oddsmith.strategy.turns.shape import Unfit, exposed, shape_of, split
from oddsmith.strategy.turns.steps import RESULT, Step, Steps, Values, made, runner, summable
from oddsmith.strategy.values import Run

_LARGEST_OPENING = 100_000  # states
_MOST_ENTRIES = 2_000_000
_MOST_TURNS, _MOST_OPTIONS = 500, 10_000
_SLICE = 30_000_000  # edges
_SHARED = "it changes a value outside its own function"


def cards_of(question: Question) -> "Cards | Unfit | None":
    """The game as one of turns if its code has that shape, and else any reason why not."""
    model = question.model
    if model.scratch or model.function.__closure__ or "require" in model.reach.mentioned:
        return None
    if not (found := unit_of(model, Shortcuts())):
        return None
    unit, survey = found[0], found[0].survey
    if needs_replay(survey) or survey.unwatched or survey.sees_variables:
        return None
    # An error before the loop is left for the usual way to report.
    with capture(model, NoDraws()), suppress(Exception):
        try:
            return Cards(question, unit, Packer(model, survey, Assumptions(1.0)))
        except Unfit as reason:
            return reason
    return None


class Cards:
    """One game of turns. Making it reads the code, and `settle` does the work."""

    def __init__(self, question: Question, unit: Unit, packer: Packer) -> None:
        self._question, self.unit, self.values = question, unit, Values(packer.freezer)
        self._shared, self.file = packer.shared_values, unit.function.__code__.co_filename
        before, turn, ending = split(unit)
        self._totals = running_totals(unit)
        self.gathers = bool(self._totals)
        given = dict(question.model.arguments)
        given = runner(unit, [*before, placed(ast.Pass(), turn[0])], list(given))(*given.values())
        firsts = {k: summable(given[k]) for k in given.keys() & self._totals}
        if any(isinstance(first, bool | np.bool_) for first in firsts.values()):
            raise Unfit("a running total starts as a boolean")
        self._earned = self._reward(firsts)
        named = scopes.reads(*turn, *ending)
        self._first = self.values.numbers({k: v for k, v in given.items() if k in named})
        changing = {k for k, number in self._first.items() if self.values.may_change(number)}
        changing = (changing | set(scopes.writes(*turn, *ending))) - set(self._totals)
        self.shape = shape = shape_of(unit, turn, ending, changing)
        if (exposed(turn) | exposed(ending)) & unit.locals - {*self._first, *self._totals, "rng"}:
            raise Unfit("a variable may be read before it has a value")
        if self._totals.keys() & scopes.writes(*shape.opening):
            raise Unfit("it adds to a total among the draws of a turn")
        self._slots = {k: at for at, k in enumerate(sorted(changing))}

    def explore_opening(self) -> None:
        """Make the opening's graph, whose ends are a last decision that shows what was rolled."""
        shape = self.shape
        line = 1 + max([shape.opening[-1].end_lineno or 0, *shape.shown])
        graph = self._explored(line)
        nodes = np.flatnonzero(graph.owners < CHANCE)
        views = {node: graph.view(graph.views[node]) for node in nodes.tolist()}
        if len(nodes) > graph.view_count or graph.notes:
            raise Unfit("something in a turn is hidden from the player")
        if any(v.file != self.file or v.line not in (line, *shape.shown) for v in views.values()):
            raise Unfit("a helper decides, and is not shown all that a turn carries")
        self.ends = [node for node, view in views.items() if view.line == line]
        self.nodes = {view: node for node, view in views.items() if view.line != line}
        self.rolls = [self._roll(graph, end) for end in self.ends]
        owners = graph.owners.copy()
        owners[self.ends] = END
        self.graph = replace(graph, owners=owners)
        self._run = Run(self.graph, None, len(owners), compiles=True)
        if self._run.widest:
            raise Unfit("a turn can go round for ever")

    def settle(self) -> float:
        """The value of the game."""
        first = self._prepare()
        budget, marks = self._question.budget, self._memory.marks
        slice_size = _SLICE // len(self.graph.targets) + 1
        while True:
            if marks[DEPTH] >= 0:
                self._advance(marks[SETTLED] + slice_size)
            else:
                self._load(self._first)
                marks[NEED] = loops.GOING
                value = compiled(loops.run)(self._code, self._memory, first)
                if marks[NEED] == loops.GOING:
                    return float(self._earned + value)
                if marks[NEED] == loops.NEW_CARD:
                    self._memory.path[:2], marks[DEPTH] = (marks[ABOUT], 0), 0
                    continue
            self._provide()
            budget.states = 0
            budget.spend(int(self._memory.cards.count[0]))

    @property
    def table(self) -> Any:
        """A row for each card, with the number of each of its values."""
        cards = self._memory.cards
        return cards.items[: cards.offsets[cards.count[0]]].reshape(int(cards.count[0]), -1)

    def shown(self, members: tuple[ast.expr, ...], variables: list[str]) -> Callable[..., Any]:
        """A function from those variables' numbers to what some members of a `seeing=` show."""
        listed = assign(RESULT, ast.Tuple(list(members), ast.Load()), self.shape.head[0])
        fixed = [word for word in self._first if word in scopes.reads(listed) - {*variables}]
        run = runner(self.unit, [listed], [*variables, *fixed])

        def show(*given: int) -> Any:
            before = [*given, *(self._first[word] for word in fixed)]
            values = [self.values[number] for number in before]
            # It is run on every card or roll, though the game itself may ask only on some.
            with suppress(Exception):
                seen = as_outcome(run(*values)[RESULT])
                if list(map(self.values.number, values)) == before:
                    return seen
            raise Unfit("what it shows cannot be worked out apart from the game")

        return show

    def opening_for(self, card: int) -> tuple[Any, Any]:
        """The worth of each node of the opening on one card, and the edge that is best there."""
        marks = self._memory.marks
        self._memory.path[:2], marks[DEPTH] = (card, 0), 0
        self._advance(marks[SETTLED] + 1)
        return self._worth.copy(), self._picks.copy()

    def closing_for(self, card: int, end: int) -> tuple[tuple[Any, ...], list[float]]:
        """The options at the closing's decision, and the worth of each from there on."""
        memory = self._memory
        memory.options[0] = np.nan
        compiled(loops.close)(self._code, memory, card, end)
        if np.isnan(memory.options[0]):
            return (), []
        step = self._steps[self._deciding]
        variables = self._given(step, [memory.spare[self._slots[k]] for k in self._varying(step)])
        options = view_at("", 0, step.run(*variables.values())[RESULT], ()).options
        return options, memory.options[: len(options)].tolist()

    def _explored(self, line: int) -> ChoiceGraph:
        """The opening, and then on that line a decision after which all of the roll is read."""
        opening, text = self.shape.opening, f"repr([{', '.join(self.shape.rolled)}])"
        end = ast.parse("\n" * (line - 1) + f"rng.decide([0], seeing={text}); return len({text})")
        fixed = {k: self.values[v] for k, v in self._first.items() if k in exposed(opening)}
        try:
            model = read_model(made(self.unit, [*opening, *end.body], ["rng", *fixed]), fixed)
            if model.scratch:
                raise Unfit(_SHARED)
            return explore(model, False, Budget(_LARGEST_OPENING), Shortcuts(["rewards", "native"]))
        except TooLargeError:
            raise Unfit("one turn has too many states") from None
        except ModelError:
            raise Unfit("the draws of a turn cannot be run apart from the rest") from None

    def _roll(self, graph: ChoiceGraph, end: int) -> list[int]:
        """The numbers of the values that the opening leaves at one of its ends."""
        held, rolled = graph.variables(end) if graph.variables else {}, self.shape.rolled
        roll = [thaw(held[word], []) for word in rolled if word in held]
        if (repr(roll),) != graph.view(graph.views[end]).seeing:
            raise Unfit("the draws of a turn give no plain values")
        return list(map(self.values.number, roll))

    def _prepare(self) -> int:
        """Write the steps and make their memory. Gives the first step."""
        shape, steps = (
            self.shape,
            Steps(self.unit, {*self._slots, *self._first, *self._totals}, self._totals),
        )
        steps.append(Step(loops.TURN, inputs=shape.card))
        leave = steps.block(shape.ending, -1)
        first = steps.block(shape.head, 0, (leave, -1))
        cut = shape.closing.index(shape.last) if shape.last else -1
        steps.keeps = shape.rolled
        closing = steps.block(shape.closing[cut + 1 :], first, (leave, first))
        chosen = 0
        if shape.last:
            steps.keeps = (*shape.rolled, *shape.card)
            chosen = self._slots[ast.unparse(shape.last.targets[0])]
            self._deciding = steps.decision(
                shape.shown[shape.last.value.lineno].call.args[0], closing
            )
            closing = steps.block(shape.closing[:cut], self._deciding, (leave, first))
        self._steps, self.returned = steps, set[type]()
        inputs = [[self._slots[k] for k in self._varying(step)] for step in steps]
        self._code = Code(
            kinds=np.array([step.kind for step in steps]),
            nexts=np.array([step.next for step in steps]),
            others=np.array([step.other for step in steps]),
            firsts=np.cumsum([0, *map(len, inputs)]),
            inputs=np.array([slot for slots in inputs for slot in slots], np.int64),
            closing=closing,
            chosen=chosen,
            rolled=np.array([self._slots[k] for k in shape.rolled], np.int64),
            rolls=np.array([number for roll in self.rolls for number in roll], np.int64),
            ends=np.array(self.ends),
            sign=self._question.sign,
        )
        self._memory = _new_memory(len(self._slots), len(self.ends))
        self._worth, self._picks = (
            self.graph.values.copy(),
            np.zeros(len(self.graph.owners), np.int32),
        )
        return first

    def _varying(self, step: Step) -> list[str]:
        return [word for word in step.inputs if word in self._slots]

    def _load(self, numbers: dict[str, int]) -> None:
        for word in numbers.keys() & self._slots.keys():
            self._memory.frame[self._slots[word]] = numbers[word]

    def _advance(self, most: int) -> None:
        game, order = self._run.game, self._run.order
        compiled(loops.advance)(
            self._code, self._memory, game, order, self._picks, self._worth, most
        )

    def _provide(self) -> None:
        """Give the loop what it has stopped for."""
        memory = self._memory
        if memory.marks[NEED] == loops.NEW_ENTRY:
            self._fill(int(memory.marks[FILLED]))
        elif memory.marks[NEED] == loops.FULL:
            entries, cards = (with_room(t, len(memory.key)) for t in (memory.entries, memory.cards))
            for table, vectors in (
                (entries, (memory.starts, memory.gains)),
                (cards, (memory.worth, memory.stages)),
            ):
                for vector in vectors:
                    vector.resize(len(table.offsets), refcheck=False)
            self._memory = memory._replace(entries=entries, cards=cards)
        elif memory.marks[NEED] != loops.GOING:
            raise Unfit("its turns can repeat, or are very many")

    def _given(self, step: Step, numbers: list[int]) -> dict[str, Any]:
        known = self._first | dict(zip(self._varying(step), numbers, strict=True))
        return {k: 0 if k in self._totals else self.values[known[k]] for k in step.inputs}

    def _fill(self, entry: int) -> None:
        """Run a step on values that are new to it."""
        memory, table = self._memory, self._memory.entries
        if entry > _MOST_ENTRIES:
            raise Overrun(f"its scoring has over {_MOST_ENTRIES:,} cases")
        *numbers, number = table.items[table.offsets[entry] : table.offsets[entry + 1]].tolist()
        step = self._steps[number]
        after = step.run(*self._given(step, numbers).values())
        try:
            self._shared.inspect()
        except Restart:
            flying.clear()
            raise Unfit(_SHARED) from None
        gain, result, options = self._reward(after), after.get(RESULT, True), []
        if step.kind == loops.RETURN:
            self.returned.add(type(result))
            gain, result = float(as_number(result)), True
        elif step.kind == loops.DECIDE:
            options = list(map(self.values.number, view_at("", 0, result, ()).options))
        was = dict(zip(self._varying(step), numbers, strict=True))
        now = self.values.numbers({k: v for k, v in after.items() if k in self._slots})
        changed = {word: value for word, value in now.items() if value != was.get(word)}
        if (kept := changed.keys() & step.keeps) or len(options) > _MOST_OPTIONS:
            raise Unfit(f"it changes '{min(kept, default='')}' in the middle of a turn")
        words = [len(options) or bool(result), len(changed)]
        words += [
            *(x for word, value in changed.items() for x in (self._slots[word], value)),
            *options,
        ]
        start = int(memory.starts[entry])
        extend(memory.words, start + len(words))
        memory.words[start : start + len(words)], memory.starts[entry + 1] = (
            words,
            start + len(words),
        )
        memory.gains[entry], memory.marks[FILLED] = gain, entry + 1

    def _reward(self, variables: dict[str, Any]) -> float:
        return sum(sign * float(as_number(variables.get(k, 0))) for k, sign in self._totals.items())


def _new_memory(variables: int, ends: int) -> Memory:
    entries, cards = (new_table(256, 1024 + variables, np.int32) for _ in range(2))
    size = len(entries.offsets)
    return Memory(
        entries=entries,
        starts=np.zeros(size, np.int64),
        words=np.zeros(size, np.int32),
        gains=np.zeros(size),
        cards=cards,
        worth=np.zeros(size),
        stages=np.zeros(size, np.int8),
        key=np.zeros(variables + 1, np.int64),
        frame=np.zeros(variables + 1, np.int64),
        spare=np.zeros(variables + 1, np.int64),
        path=np.zeros(2 * _MOST_TURNS, np.int64),
        values=np.zeros(_MOST_TURNS * ends),
        options=np.zeros(_MOST_OPTIONS),
        marks=np.array([loops.GOING, 0, -1, 0, 0]),
    )
