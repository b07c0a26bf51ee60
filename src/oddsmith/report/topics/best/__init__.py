"""Best play: the strategy as a card or as rules, its picture, advice and grades."""
