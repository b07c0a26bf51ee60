"""Records of which more is read than the end that first meets the eye."""


def extend(streak):
    streak.append(0)


def an_ending_is_lengthened_by_a_helper(rng):
    streak = [1]
    flips = []
    for _ in range(5):
        flips.append(rng.randint(0, 1))
    extend(streak)
    return flips[-len(streak) :] == streak


def an_ending_is_lengthened_through_an_alias(rng):
    streak = [1]
    same = streak
    flips = []
    for _ in range(5):
        flips.append(rng.randint(0, 1))
    same.append(0)
    return flips[-len(streak) :] == streak


def an_ending_is_lengthened_by_a_closure(rng):
    def lengthen():
        nonlocal streak
        streak += "TH"

    streak = "H"
    flips = ""
    for _ in range(5):
        flips += rng.choice("HT")
    lengthen()
    return flips.endswith(streak)


def endings_of_two_lengths(rng):
    flips = ""
    for _ in range(5):
        flips += rng.choice("HT")
    return flips.endswith("H"), flips.endswith("HHT")


def the_length_is_read_beside_a_repeated_draw(rng):
    flips = [1, 2, 3]
    for _ in range(2):
        flips.append(rng.randint(0, 1))
    return tuple(flips[-2:]), sum(len(flips) + rng.randint(0, 1) for _ in range(2))


class Checksum:
    def __radd__(self, flips):
        return [*flips, sum(flips)]


def what_is_added_reads_the_whole_record(rng):
    flips = []
    for _ in range(4):
        flips.append(rng.randint(0, 1))
    flips += Checksum()
    return flips[-1]
