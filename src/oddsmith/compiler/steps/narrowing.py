"""Guarantees that a step tells how far above VALUE a draw could be with no change to what it does.

While a draw is only shifted, scaled, and then compared or rounded, the step does the same for a
whole run of values, which ends at the nearest threshold. So `randrange(2000) < red` takes two steps
and not 2,000, and `random() < p` can be explored at all. Any other use ends the run at once; for a
float it is a fault.
"""

import re
import struct
from collections.abc import Callable

from oddsmith.compiler.llvm import cuts
from oddsmith.compiler.llvm.cuts import Cut, Kind
from oddsmith.compiler.steps.listing import Line, Listing
from oddsmith.model.precision import FARTHEST, WIDEST

_PAIR = re.compile(r"(.+) (?:i64|double) (\S+), (\S+)")
_CAST = re.compile(r"bitcast (i64 \S+ to double|double \S+ to i64)")
_ROUNDING = re.compile(r"fptosi double \S+ to i64|call double @llvm\.(floor|rint)\.f64\(.*")
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_INVERSE = {"fadd": "fsub", "fsub": "fadd", "fmul": "fdiv", "fdiv": "fmul"}
_INFINITY = "0x7FF0000000000000"

Undoing = tuple[tuple[str, str], ...]
"""The operations, with their operands, that lead from a value back to the draw."""


def narrow(listing: Listing, kept: list[Cut]) -> dict[str, str]:
    """Add the reports. Gives the line to run whenever a register that holds a draw is saved."""
    writer, users, reports = _Writer(listing), listing.users(), dict[str, str]()
    for cut in kept:
        if cut.kind in (Kind.WHOLE, Kind.UNIFORM):
            follow = writer.whole if cut.kind == Kind.WHOLE else writer.uniform
            report = writer.reports[cut.kind]
            reports |= dict.fromkeys(_follow(cut.value, users, follow, report), report)
    listing.reread()
    return reports


def _follow(
    value: str,
    users: dict[str, list[Line]],
    follow: Callable[[Line, str, dict[str, Undoing]], bool],
    report: str,
) -> dict[str, Undoing]:
    derived: dict[str, Undoing] = {value: ()}
    waiting = [value]
    for name in waiting:
        for line in users[name]:
            # A line with two such operands is met twice, and is a plain use the second time.
            if sum(use in derived for use in line.uses) > 1 or not follow(line, name, derived):
                line.text = f"{report}\n{line.text}"
            elif line.defines in derived:
                waiting.append(line.defines)
    return derived


class _Writer:
    def __init__(self, listing: Listing) -> None:
        self._listing, self._added = listing, list[str]()
        self._span, self._bound, self._fault, self._value = map(
            listing.port, (cuts.SPAN, cuts.BOUND, cuts.FAULT, cuts.VALUE)
        )
        self.reports = {
            Kind.WHOLE: f"store i64 1, ptr {self._span}",
            Kind.UNIFORM: f"store i64 1, ptr {self._fault}",
        }

    def whole(self, line: Line, name: str, derived: dict[str, Undoing]) -> bool:
        operation, other = _parts(line, name)
        if operation == "add nsw" or (operation, other) == ("mul nsw", "1"):
            derived[str(line.defines)] = ()
            return True
        if not operation.startswith(("icmp s", "icmp eq", "icmp ne")):
            return False
        gap = self._op(f"sub i64 {other}, {name}")
        for step in {"lt": (0,), "ge": (0,), "le": (1,), "gt": (1,)}.get(operation[-2:], (0, 1)):
            self._lower("i64", self._span, self._op(f"add i64 {gap}, {step}"), "icmp sgt", "0")
        line.text = self._with_added(line.text)
        return True

    def uniform(self, line: Line, name: str, derived: dict[str, Undoing]) -> bool:
        operation, other = _parts(line, name)
        if _CAST.fullmatch(line.operation):
            derived[str(line.defines)] = derived[name]
        elif operation in _INVERSE:
            least = "0.0" if operation in ("fmul", "fdiv") else "0xFFF0000000000000"
            for test in (f"ule double {other}, {least}", f"uge double {other}, {_INFINITY}"):
                self._fault_if(test)
            derived[str(line.defines)] = ((_INVERSE[operation], other), *derived[name])
            self._fault_if_coarse(derived[str(line.defines)])
            line.text = self._with_added(line.text)
        elif operation in ("fcmp olt", "fcmp ole", "fcmp ogt", "fcmp oge"):
            draw, other = self._bound_by(other, derived[name])
            test = "olt" if operation[-2] == "l" else "oge"
            line.text = self._with_added(f"{line.defines} = fcmp {test} double {draw}, {other}")
        elif found := _ROUNDING.fullmatch(line.operation):
            if found[1]:
                rounded = self._op(line.operation)
            else:  # towards zero, which is down only from above
                self._fault_if(f"ult double {name}, 0.0")
                rounded = self._op(f"sitofp i64 {self._op(line.operation)} to double")
            edge = self._op(f"fadd double {rounded}, {0.5 if found[1] == 'rint' else 1.0}")
            # The draw is a little above the last edge, unless a sum has rounded that away.
            self._fault_if("uge double {}, {}".format(*self._bound_by(edge, derived[name])))
            line.text = self._with_added(line.text)
        else:
            return operation == "fcmp uno"
        return True

    def _bound_by(self, threshold: str, undoing: Undoing) -> tuple[str, str]:
        """End the run at a threshold of a derived value. Gives the draw, and its own threshold."""
        for inverse, operand in undoing:
            threshold = self._op(f"{inverse} double {threshold}, {operand}")
        draw = self._op(f"load double, ptr {self._value}")
        self._lower("double", self._bound, threshold, "fcmp ogt", draw)
        return draw, threshold

    def _fault_if_coarse(self, undoing: Undoing) -> None:
        """Fault if a derived value has so few of the draw's digits left that it is no interval."""
        low, high = "0.0", "1.0"
        for inverse, operand in reversed(undoing):
            low, high = (
                self._op(f"{_INVERSE[inverse]} double {x}, {operand}") for x in (low, high)
            )
        width = self._op(f"fsub double {high}, {low}")
        self._fault_if(f"ule double {width}, {_double(1 / WIDEST)}")
        self._fault_if(f"uge double {width}, {_double(WIDEST)}")
        for test, most in (("ugt", FARTHEST), ("ult", -FARTHEST)):
            reach = self._op(f"fmul double {width}, {_double(most)}")
            self._fault_if(f"{test} double {low}, {reach}")

    def _fault_if(self, test: str) -> None:
        bad = self._op(f"zext i1 {self._op(f'fcmp {test}')} to i64")
        faults = self._op(f"or i64 {bad}, {self._op(f'load i64, ptr {self._fault}')}")
        self._added.append(f"store i64 {faults}, ptr {self._fault}")

    def _lower(self, kind: str, port: str, new: str, above: str, floor: str) -> None:
        """Put `new` in a port, if it lies between `floor` and what is there."""
        old = self._op(f"load {kind}, ptr {port}")
        tests = [self._op(f"{above} {kind} {a}, {b}") for a, b in ((new, floor), (old, new))]
        least = self._op(
            f"select i1 {self._op(f'and i1 {tests[0]}, {tests[1]}')}, {kind} {new}, {kind} {old}"
        )
        self._added.append(f"store {kind} {least}, ptr {port}")

    def _op(self, operation: str) -> str:
        register = self._listing.register()
        self._added.append(f"{register} = {operation}")
        return register

    def _with_added(self, text: str) -> str:
        added, self._added = self._added, []
        return "\n".join([*added, text])


def _double(value: float) -> str:
    return f"0x{struct.pack('>d', value).hex()}"


def _parts(line: Line, name: str) -> tuple[str, str]:
    """An operation on two values, turned round if `name` is the second, and the other value."""
    if not (found := _PAIR.fullmatch(line.operation)):
        return "", ""
    operation, first, second = found.groups()
    if first == name:
        return operation, second
    if operation in ("fsub", "fdiv"):
        return "", ""
    return operation[:-2] + _MIRRORED.get(operation[-2:], operation[-2:]), first
