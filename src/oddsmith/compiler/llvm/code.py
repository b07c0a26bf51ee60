"""Writes one function of LLVM's text form, block by block. Every value in it is an `i64` word."""

import struct
from dataclasses import dataclass, field
from enum import IntEnum

from oddsmith.compiler.refusals import Unreachable

Word = int | str
"""A literal, or the name of a register."""


class Port(IntEnum):
    """The words through which Python and the machine code talk."""

    A = 0  # the four words of the stream
    B = 1
    C = 2
    COUNTER = 3
    TOP = 4  # the arena's first free address
    FUEL = 5
    DEADLINE = 6
    END = 7  # the address after the arena
    DEPTH = 8
    ROOTS = 9
    LIMIT = 10
    TRIALS = 11  # still to play
    REJECTED = 12
    OUTCOMES = 13  # the address of the outcome table
    ARENA = 14
    START = 15  # four words: the stream at the start of the last trial begun
    STATE = 19  # the address of a chain's first state
    SIZE = 20


class Status(IntEnum):
    """Why machine code stopped. Each number from `HANDED_BACK` up stands for a place and reason."""

    DONE = 0
    FULL = 1
    REJECTED = 2
    ENDLESS = 3
    HANDED_BACK = 4


STREAM = (Port.A, Port.B, Port.C, Port.COUNTER)
CHANGING = (*STREAM, Port.TOP, Port.FUEL, Port.DEADLINE)
"""Each function keeps these ports in registers, and writes them back around calls."""


@dataclass(eq=False)
class Block:
    """Straight-line code. It is `reached` once something jumps to it."""

    name: str
    lines: list[str] = field(default_factory=list)
    reached: bool = False
    closed: bool = False


class Code:
    """A function that takes `%ports` and returns a `Status`."""

    def __init__(self, header: str) -> None:
        self.size = 0
        self.roots: dict[int, str] = {}
        self.keeps_casts = True
        """Whether a word's `i1` or `double` may be used again, further on."""
        self._header = header
        self._entry: list[str] = []
        self._blocks: list[Block] = []
        self._stops: dict[int, Block] = {}
        self._bits: dict[Word, str] = {}
        self._reals: dict[Word, str] = {}
        self._ports = {port: self.cell() for port in CHANGING}
        self._steady: dict[Port, str] = {}
        self.status = self.cell()
        self.overflowed = self.cell()
        """Not zero once a running sum has overflowed."""
        self.block = self.new_block()
        self.stopped = self.new_block()
        """Where control goes once `status` is set."""
        self.block.reached = True
        self.set(self.overflowed, 0)
        self.fetch_ports()

    def op(self, text: str) -> str:
        self.size += 1
        self.block.lines.append(f"%v{self.size} = {text}")
        return f"%v{self.size}"

    def do(self, text: str) -> None:
        self.size += 1
        self.block.lines.append(text)

    def at_entry(self, text: str) -> str:
        self.size += 1
        self._entry.append(f"%v{self.size} = {text}")
        return f"%v{self.size}"

    def cell(self) -> str:
        """A local variable of one word."""
        return self.at_entry("alloca i64")

    def get(self, cell: str) -> str:
        return self.op(f"load i64, ptr {cell}")

    def set(self, cell: str, word: Word) -> None:
        self.do(f"store i64 {word}, ptr {cell}")

    def port(self, port: Port) -> str:
        """The cell that holds a port's current value."""
        return self._ports.get(port) or self.shared(port)

    def shared(self, port: int) -> str:
        """A port's cell in the memory that Python sees."""
        return self.at_entry(f"getelementptr i64, ptr %ports, i64 {int(port)}")

    def steady(self, port: Port) -> str:
        """The value of a port that does not change during a call."""
        if port not in self._steady:
            self._steady[port] = self.at_entry(f"load i64, ptr {self.shared(port)}")
        return self._steady[port]

    def fetch_ports(self) -> None:
        for port, cell in self._ports.items():
            self.set(cell, self.get(self.shared(port)))

    def flush_ports(self) -> None:
        for port, cell in self._ports.items():
            self.set(self.shared(port), self.get(cell))

    def bit(self, word: Word) -> str:
        """Whether a word is not zero, as an `i1`."""
        if isinstance(word, int):
            return "true" if word else "false"
        return self._bits.get(word) or self.op(f"icmp ne i64 {word}, 0")

    def from_bit(self, bit: str) -> str:
        word = self.op(f"zext i1 {bit} to i64")
        if self.keeps_casts:
            self._bits[word] = bit
        return word

    def real(self, word: Word) -> str:
        """The `double` whose bits a word holds."""
        if isinstance(word, int):
            return f"0x{word % 2**64:016X}"
        return self._reals.get(word) or self.op(f"bitcast i64 {word} to double")

    def from_real(self, real: str) -> str:
        word = self.op(f"bitcast double {real} to i64")
        if self.keeps_casts:
            self._reals[word] = real
        return word

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{len(self._blocks)}"))
        return self._blocks[-1]

    def start(self, block: Block) -> None:
        if not block.reached:
            raise Unreachable
        self.block = block

    def close(self, terminator: str, *targets: Block) -> None:
        self.do(terminator)
        self.block.closed = True
        for target in targets:
            target.reached = True

    def jump(self, target: Block) -> None:
        self.close(f"br label %{target.name}", target)

    def go_round(self, head: Block) -> None:
        """Jump back to the head of a loop, which LLVM may unroll only if it knows its length."""
        self.close(f"br label %{head.name}, !llvm.loop !6", head)

    def branch(self, bit: str, yes: Block, no: Block, hint: str = "") -> None:
        self.close(f"br i1 {bit}, label %{yes.name}, label %{no.name}{hint}", yes, no)

    def leave_if(self, bit: str, target: Block) -> None:
        """Branch to `target`, which is rare, and go on writing the other way."""
        onward = self.new_block()
        self.branch(bit, target, onward, ", !prof !0")
        self.block = onward

    def stop(self, status: int) -> Block:
        """The block that ends the trial with `status`."""
        if status not in self._stops:
            here, self.block = self.block, self.new_block()
            self._stops[status] = self.block
            if status < Status.ENDLESS:  # after the others, the stream is wound back in any case
                self.flush_ports()
            self.set(self.status, int(status))
            self.jump(self.stopped)
            self.block = here
        return self._stops[status]

    def divert(self, status: int) -> Block:
        """A block, for the caller to write, that stands in for stopping with `status`."""
        self._stops[status] = self.new_block()
        return self._stops[status]

    def text(self) -> str:
        """The function. A block that a refusal left open hands its trial back."""
        for block in list(self._blocks):
            if block.reached and not block.closed and block is not self.stopped:
                self.block = block
                self.jump(self.stop(Status.HANDED_BACK))
        self.block = self.stopped
        self.close(f"ret i64 {self.get(self.status)}")
        lines = [f"define {self._header} nounwind {{", *self._entry, "br label %b0"]
        for block in self._blocks:
            if block.closed:
                lines += [f"{block.name}:", *block.lines]
        return "\n".join([*lines, "}"])


def float_word(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


def word_float(word: int) -> float:
    return float(struct.unpack("d", struct.pack("q", word))[0])
