"""What a form can offer for a model or a board. The model's text is read, and never run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any


def inputs_for(arguments: Sequence[str]) -> dict[str, Any] | None:
    """The choices that depend on a command's model or board, if it has one."""
    command, subject = (*arguments, "")[:2]
    if command in ("run", "best"):
        return _of_model(subject)
    return _of_board(subject) if command == "board" else None


def _of_model(target: str) -> dict[str, Any]:
    """What can be asked for, which of that is meant, its parameters and whether it has choices."""
    from oddsmith.script import games
    from oddsmith.script.function.loading import split_target
    from oddsmith.script.source.files import parse
    from oddsmith.script.source.loops import find_loops
    from oddsmith.script.source.outline import Outline, mentioned

    file, name = split_target(target)
    outline = Outline(parse(Path(file)), Path(file))
    functions, loops = games.playable(outline), find_loops(outline)
    trials = [loop for loop in loops if loop.averaged or loop.named_as_trials or not loop.owner]
    targets = [*functions, *dict.fromkeys(str(loop.line) for loop in trials)]
    only = games.only_game(outline, ())
    deciding = [
        each
        for each in functions
        if "decide" in mentioned(*outline.reached(games.definition(outline, each)))
    ]
    if name not in targets:
        called = mentioned(*(games.definition(outline, each) for each in functions))
        outermost = [each for each in functions if each not in called] or functions
        name = "" if trials or only or not functions else outermost[-1]
        # Best play is asked of a function, never of a whole file.
        name = name or next((each for each in reversed(outermost) if each in deciding), "")
    function = "" if name.isdecimal() else name or only
    own = games.parameters(outline, function) if function else {}
    values = games.constants(outline, function)
    names = dict.fromkeys([*own, *(key for key, value in values.items() if value is not None)])
    parameters = [
        {"name": key, "default": "" if values.get(key) is None else repr(values[key])}
        for key in names
        if key != "rng"
    ]
    decides = function in deciding
    return {"targets": targets, "target": name, "parameters": parameters, "decides": decides}


def _of_board(source: str) -> dict[str, Any]:
    from oddsmith.boards import load
    from oddsmith.boards.reading import rule_text

    board = load(source)
    return {"variants": board.variants, "race": board.is_race, "text": rule_text(source)}
