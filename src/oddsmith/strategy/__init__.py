"""Best play: the strategy that makes the most of a game with choices.

    model ──solver──▶ graph ──values──▶ the best option in each state ──tables──▶ a table on views
                        └──beliefs──▶ a graph of what the player knows, where no such table exists

A value is given only with a table that is shown to reach it, and `auditing` then plays that table.
"""
