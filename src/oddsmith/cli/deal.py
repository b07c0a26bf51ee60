"""`oddsmith deal`: the odds of a hand from any deck."""

import os
import sys
from typing import Annotated

import typer

from oddsmith.cli.options import Format, FormatOption, FractionsOption, PlotOption
from oddsmith.cli.output import Picture, show
from oddsmith.errors import InputError


def command(
    deck: Annotated[
        list[str],
        typer.Argument(
            metavar="DECK...",
            help="Counts such as lands=17 spells=23, a deck list's file, or - to paste one.",
        ),
    ],
    hand: Annotated[int, typer.Option(metavar="N", min=0, help="Cards in the hand.")] = 7,
    want: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CONDITION", help="Such as 'lands >= 2 and combo'. Repeat it to want them all."
        ),
    ] = None,
    group: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=CARDS", help="Name a set of cards: 'lands=Forest + Island'."),
    ] = None,
    size: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Fill the deck up with other cards.")
    ] = None,
    draws: Annotated[
        int, typer.Option(metavar="N", min=0, help="Show this many draws after the hand.")
    ] = 10,
    fractions: FractionsOption = False,
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The chance that a hand from a shuffled deck holds what you want."""
    from oddsmith.cards import deal
    from oddsmith.report.topics.deal import deal_diagrams, deal_picture, deal_report

    odds = deal(
        _deck(deck),
        hand,
        want or (),
        groups=dict(map(_group, group or ())),
        size=size,
        draws=draws,
        fractions=fractions,
    )
    show(
        deal_report(odds),
        format,
        Picture(lambda: deal_picture(odds), plot, lambda: deal_diagrams(odds)),
    )


def _deck(arguments: list[str]) -> str:
    from oddsmith.tables.text import decode

    if arguments == ["-"]:
        return decode(sys.stdin.buffer.read(), "Standard input")[0] + "\n"
    if len(arguments) > 1 and any(map(os.path.isfile, arguments)):
        raise InputError("Give one deck list's file, or counts such as lands=17, but not both.")
    return "\n".join(arguments)


def _group(text: str) -> tuple[str, str]:
    name, _, cards = text.partition("=")
    if not (name.strip() and cards.strip()):
        raise InputError(
            f"--group {text!r}: give a name and its cards, as 'lands=Forest + Island'."
        )
    return name.strip(), cards
