from fractions import Fraction

import oddsmith as odds


class Cards:
    def __init__(self):
        self.cards = list(range(52))

    def __len__(self):
        return self.cards.__len__()

    def __getitem__(self, at):
        return self.cards.__getitem__(at)


class Deck(Cards):
    def __init__(self):
        Cards.__init__(self)

    def reset(self):
        self.__init__()


class Shoe(Deck):
    def __init__(self):
        super().__init__()


def test_the_usual_calls_of_special_methods_leave_the_cards_face_down():
    def aces_on_top(rng):
        shoe = Shoe()
        shoe.reset()
        rng.shuffle(shoe.cards)
        return shoe[0] % 13 == 0 and shoe[len(shoe) - 1] % 13 == 0

    found = odds.exact(aces_on_top, fractions=True, max_states=1000)
    assert found[True] == Fraction(1, 221)
