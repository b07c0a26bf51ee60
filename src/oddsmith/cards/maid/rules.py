"""The rules of Old Maid, played with real cards. Seats count from 0, and a card is its rank."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a deal needs none of the engines
    from oddsmith.model.rng.generator import Rng


@dataclass(frozen=True)
class Pack:
    ranks: tuple[int, ...]
    """How many cards there are of each rank."""
    hidden: int
    """How many are taken out unseen, which leaves one card without a partner."""

    @property
    def cards(self) -> tuple[int, ...]:
        return tuple(rank for rank, copies in enumerate(self.ranks) for _ in range(copies))

    def hand_sizes(self, players: int) -> tuple[int, ...]:
        dealt = sum(self.ranks) - self.hidden
        return tuple(len(range(seat, dealt, players)) for seat in range(players))


PACKS = {
    "joker53": Pack((4,) * 13 + (1,), hidden=0),
    "random_from_52": Pack((4,) * 13, hidden=1),
    "random_from_54": Pack((4,) * 13 + (2,), hidden=1),
}
DIRECTIONS = {"next": 1, "previous": -1}


def cards_left(rng: "Rng", cards: tuple[int, ...], dealt: int) -> int:
    """How many cards one hand keeps once its pairs are thrown away."""
    left = 0
    for _, copies in rng.deal(cards, dealt):
        left += copies % 2
    return left


def game(
    rng: "Rng", cards: tuple[int, ...], hidden: int, players: int, first: int, direction: int
) -> tuple[int, int]:
    """Play one game, and return the loser's seat (from 1) and the number of draws."""
    deck = list(cards)
    rng.shuffle(deck)
    hands: list[list[int]] = [[] for _ in range(players)]
    for i in range(len(deck) - hidden):
        take(hands[i % players], deck[i])

    drawer = holder_after(hands, first - 1, 1)
    draws = 0
    while True:
        giver = holder_after(hands, drawer, direction)
        if giver == drawer:
            return drawer + 1, draws
        take(hands[drawer], hands[giver].pop(rng.randrange(len(hands[giver]))))
        draws += 1
        drawer = holder_after(hands, drawer, 1)


def take(hand: list[int], card: int) -> None:
    """Add a card to a hand, or throw it away with its partner."""
    if card in hand:
        hand.remove(card)
    else:
        hand.append(card)


def holder_after(hands: list[list[int]], seat: int, direction: int) -> int:
    """The nearest seat in this direction that still holds cards."""
    seat = (seat + direction) % len(hands)
    while not hands[seat]:
        seat = (seat + direction) % len(hands)
    return seat
