# Craps: how often does it win, and in how many rolls?
import random

SIDES = 6


def roll():
    return sum(random.randint(1, SIDES) for _ in range(2))


wins, lengths = 0, []
for _ in range(1_000_000):
    point = total = roll()
    rolls = 1
    if point in (7, 11):
        wins += 1
    elif point not in (2, 3, 12):
        total = roll()
        rolls += 1
        while total not in (point, 7):
            total = roll()
            rolls += 1
        wins += total == point
    lengths.append(rolls)

print(wins / 1_000_000, sum(lengths) / 1_000_000)
