"""Collects what the functions of one program share, and joins it all into one LLVM module."""

from oddsmith.compiler.llvm.code import Code, Status

OUTCOME_TABLE = ", !tbaa !5"
"""The hint on a load or store that it touches the outcome table, and no object of the game's."""

_GROW = """
define internal i64 @grow(i64 %at, i64 %wanted, i64 %bytes, i64 %top, i64 %end) noinline cold {
  %length.p = inttoptr i64 %at to ptr
  %items.p = getelementptr i64, ptr %length.p, i64 1
  %capacity.p = getelementptr i64, ptr %length.p, i64 2
  %capacity = shl i64 %wanted, 1
  %size = mul i64 %capacity, %bytes
  %last = add i64 %top, %size
  %next = add i64 %last, 32  ; the spare words of `arena.CHUNK`
  %huge = icmp ugt i64 %wanted, 4294967296
  %past = icmp ugt i64 %next, %end
  %full = or i1 %huge, %past
  br i1 %full, label %fail, label %move
move:
  %length = load i64, ptr %length.p
  %used = mul i64 %length, %bytes
  %items = load i64, ptr %items.p
  %from = inttoptr i64 %items to ptr
  %to = inttoptr i64 %top to ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %used, i1 false)
  store i64 %top, ptr %items.p
  store i64 %capacity, ptr %capacity.p
  ret i64 %next
fail:
  ret i64 0
}
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
"""


class Module:
    """The finished functions, and the names and numbers that they refer to."""

    def __init__(self) -> None:
        self.symbols: dict[object, str] = {}
        """The name of each function that is called and not inlined."""
        self._functions: list[str] = []
        self._globals: dict[str, None] = {}
        self._alias_classes: dict[object, int] = {}
        self._statuses: dict[str, int] = {}

    def add_function(self, code: Code) -> None:
        self._functions.append(code.text())

    def add_global(self, line: str) -> None:
        self._globals[line] = None

    def declare(self, signature: str) -> None:
        self.add_global(f"declare {signature}")

    def alias_hint(self, key: object) -> str:
        """The hint for a load or store, that it overlaps none with another key."""
        number = self._alias_classes.setdefault(key, len(self._alias_classes))
        return f", !tbaa !{11 + 2 * number}"

    def status_for(self, reason: str) -> int:
        """The status with which a game is handed back for this reason."""
        return self._statuses.setdefault(reason, Status.HANDED_BACK + 1 + len(self._statuses))

    def reasons(self) -> dict[int, str]:
        return {status: reason for reason, status in self._statuses.items()}

    def text(self, max_length: int) -> str:
        """The whole module. LLVM is told that every sequence is shorter than `max_length`."""
        lines = [
            *self._functions,
            _GROW,
            *self._globals,
            '!0 = !{!"branch_weights", i32 1, i32 100000}',
            "!1 = !{}",
            f"!2 = !{{i64 0, i64 {max_length}}}",
            '!3 = !{!"memory"}',
            '!4 = !{!"outcomes", !3, i64 0}',
            "!5 = !{!4, !4, i64 0}",
            '!6 = distinct !{!6, !{!"llvm.loop.unroll.runtime.disable"}}',
        ]
        for number in range(10, 10 + 2 * len(self._alias_classes), 2):
            lines.append(f'!{number} = !{{!"part {number}", !3, i64 0}}')
            lines.append(f"!{number + 1} = !{{!{number}, !{number}, i64 0}}")
        return "\n".join(lines)
