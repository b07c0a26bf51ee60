"""Best play in a game of turns whose dice never read the score card, such as Yahtzee.

    ┌─▶ head ──▶ a card ──▶ opening: draws and choices ──▶ closing: a last choice, and the score ─┐
    └─────────────────────────────────────────────────────────────────────────────────────────────┘

The card is all that one turn leaves to the next. The opening only shows it to the player, so one
small graph of the opening serves every card, and a value is stored for each card alone. The rest is
run for each card, roll and option, but each statement only once for each value of what it reads.

    shape      cuts the model's code into those parts, or says why it cannot
    steps      numbers the statements and the values, and runs a statement that is new
    loops      runs known statements on those numbers, and settles the cards from the last
    cards      gives the loops their memory
    solution   reads choices and advice off the cards' values
"""
