"""Blackjack: where the dealer ends up, given the card that shows, and how to play a hand.

oddsmith run examples/blackjack.py:dealer --sweep showing=1..10 --stat bust
oddsmith best examples/blackjack.py:hand --outcomes
"""

ACE = 1


def worth(total, has_ace):
    """One ace counts eleven where that does not bust."""
    return total + 10 if has_ace and total <= 11 else total


def dealer(rng, *, showing=6):
    """The dealer draws to 16 and stands on every 17."""
    shoe = [min(rank, 10) for rank in range(1, 14)] * 4
    shoe.remove(showing)
    rng.shuffle(shoe)
    total, has_ace = showing, showing == ACE
    while worth(total, has_ace) < 17:
        card = shoe.pop()
        total += card
        has_ace = has_ace or card == ACE
    return "bust" if total > 21 else str(worth(total, has_ace))


def take(rng, total, has_ace):
    """A hand after one more card from an endless shoe."""
    card = min(rng.randint(1, 13), 10)
    return total + card, has_ace or card == ACE


def hand(rng):
    """The profit on a bet of 1, with no splits. The dealer draws a second card after you play."""
    showing, _ = take(rng, 0, False)
    total, has_ace = take(rng, *take(rng, 0, False))
    natural, bet, moves = worth(total, has_ace) == 21, 1, ["stand", "hit", "double"]
    while bet == 1 and (count := worth(total, has_ace)) < 21:
        soft = count > total
        move = rng.decide(moves, seeing=(soft, count, showing))
        if move == "stand":
            break
        total, has_ace = take(rng, total, has_ace)
        bet, moves = 2 if move == "double" else 1, ["stand", "hit"]
    mine = worth(total, has_ace)
    return -bet if mine > 21 else settled(rng, mine, natural, showing) * bet


def settled(rng, mine, natural, showing):
    """What a bet of 1 wins once the dealer has played."""
    total, has_ace = take(rng, showing, showing == ACE)
    if worth(total, has_ace) == 21:
        return 0 if natural else -1
    if natural:
        return 1.5
    while worth(total, has_ace) < 17:
        total, has_ace = take(rng, total, has_ace)
    theirs = worth(total, has_ace)
    return 1 if theirs > 21 or mine > theirs else 0 if mine == theirs else -1
