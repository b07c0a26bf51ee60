"""Lists of rolls that are filled, rerolled, filtered, joined, counted and read again."""

STARTS = {"a": "0", "b": "$n", "xs": "roll(rng, $size)", "ys": "$other", "box": "Box(xs)"}

_CORE = {
    "game": [
        "$fill\n$step\nreturn repr((a, $read))",
        "$fill\n$step\n$step\nreturn repr((a, b, $read, $read))",
        "$fill\na = $count\n$step\n$step\nreturn repr((a, $read))",
        "$fill\nif $test:\n    $step\n$step\nreturn repr((a, b, $read, $read))",
        "$fill\nfor turn in range(2):\n    a += $count\n    $step\nreturn repr((a, $read))",
    ],
    "fill": [
        *("pass", "pass", "xs = [$die for _ in range($size)]", "xs = rng.choices([1, 2, 3], k=3)"),
        "xs = []\nfor _ in range($size):\n    xs.append($die)",
        "xs = [0] * 3\nfor i in range(3):\n    xs[i] = $die",
        "xs = [rng.randint(1, sides) for sides in (2, 3, 3)]",
    ],
    "other": ["[]", "[]", "xs", "xs[:]", "[2]", "roll(rng, 2)", "[x for x in xs if x > 1]"],
    "size": ["3", "2", "3", "4"],
    "n": ["1", "2", "3"],
    "die": ["rng.randint(1, 2)", "rng.randint(1, 3)", "rng.choice([1, 3, 3])"],
    "list": ["xs", "xs", "xs", "ys", "(xs + ys)"],
    "if": ["x == 1", "x > 1", "x != $n", "x >= b", "x in (1, 3)"],
    "new": ["$die if $if else x", "x if $if else $die", "x + 1", "min(x, 2)", "x"],
    "count": [
        *("$list.count($n)", "sum($list)", "len($list)", "sum($if for x in $list)"),
        *("len([x for x in $list if $if])", "max($list, default=0)", "hits($list, $n)"),
    ],
    "test": ["$n in $list", "$count > $n", "any($if for x in $list)", "all($if for x in $list)"],
    "read": [
        *("$count", "$count", "$test", "$list", "sorted($list)", "sum(sorted($list)[-2:])"),
        *("$list[:1]", "min($list)", "sorted($list, reverse=True)[0]", "len(set($list))"),
        *("heapq.nsmallest(2, $list)", "sum(sorted($list)[1:3])", "max(Counter($list).values())"),
    ],
    "step": ["xs = [$new for x in xs]", "ys = [$new for x in $list if $if]", "b = $count"],
}

_WAYS = [
    {
        "step": [
            "xs = list(map(lambda x: $new, xs))",
            "ys = list(filter(lambda x: $if, xs))",
            *("xs[:] = [$new for x in xs]", "xs = again(rng, xs)", "xs, ys = ys, xs"),
            *("xs += [$die for x in xs if $if]", "xs.extend(x - 1 for x in xs if x > 1)"),
            *("ys.extend($new for x in xs[:])", "ys = ys + xs", "ys.extend(xs)", "xs.append($n)"),
            *("xs.sort()", "xs = sorted(xs, reverse=True)[:2]", "xs.reverse()", "a += xs.pop()"),
            *("if $n in xs:\n    xs.remove(max(xs))", "ys = [$die for _ in xs]"),
            *("ys = [y for x in xs for y in range(x) if y]", "xs = [xs[i] for i in range(2)]"),
            *("ys = [x for x in xs if xs.count(x) > 1]", "ys = [x for x in xs if x in ys]"),
            "c = Counter(xs)\nxs.append(1)\na += c[1] + c.get(2, 5)",
            *("ys = [x + y for x, y in zip(xs, ys)]", "ys = list(zip(xs, xs))[1]\nys = list(ys)"),
            "a += sum(x > y for x, y in zip(xs, roll(rng, 3)))",
        ],
    },
    {
        "step": [
            "for x in $list:\n    $round",
            "for x, y in zip(xs, $list):\n    $round\n    a += y",
            "for x in xs[:]:\n    $round\n    $round",
            "for i, x in enumerate(xs):\n    if $if:\n        xs[i] = $die\n        $round",
            "for i in range(len(xs)):\n    x = xs[i]\n    xs[i] = $new\n    $round",
            "for i in range(2):\n    xs[i] += 1",
            "for x in xs:\n    if x == 3:\n        xs.append(rng.randint(1, 2))",
        ],
        "round": [
            *("a += x", "a += $if", "a -= 1", "b = x", "b -= $if", "a = a * 2 + x", "a += x / 10"),
            *("if $if:\n    break", "if $if:\n    continue\na += 2", "if b and $if:\n    b -= 1"),
            *("if len(ys) < 5:\n    ys.append(x)", "a += len(xs)", "a += xs.count(1)"),
            *("if $if and ys is not xs:\n    a += $die", "a += 6 // (x - 3)"),
        ],
    },
    {
        "fill": ["made = []\n$making\nxs, ys = made, xs"],
        "making": [
            "for x in xs:\n    if $if:\n        made.append($new)",
            "for x in xs:\n    if b and $if:\n        b -= 1\n        x = $die\n    made.append(x)",
            "for x in xs:\n    made += [x] * (x - 1)\n    a += $if",
            "for x in xs:\n    made.append($new)\n    if $if:\n        break",
            "for x in xs:\n    made.append(len(made) + x)",
        ],
        "step": ["for x in xs:\n    a += $if", "xs += ys"],
    },
    {
        "step": [
            *("box.reroll(rng)", "box.score()", "box.keep()", "box.dice = xs", "xs = box.dice"),
            *("ys = box.kept", "box.kept = box.dice[:]", "a += box.high", "box.spend(rng)"),
            "for x in box.dice:\n    box.hits += box.seen()",
            "alias = box\nfor x in xs:\n    box.hits += x\n    alias.hits += alias.hits > 2",
            "tally = {'hits': 0}\nfor x in xs:\n    tally['hits'] += $if\na += tally['hits']",
            "a += sum($if for x in box)",
        ],
        "read": ["box.hits", "(box.hits, box.high)", "sum(box.kept)", "box.dice.count(1)"],
        "seen": ["1", "self.hits", "len(self.kept)", "self.dice.count(1)", "self.hits == 1"],
    },
]

THEMES = [{k: _CORE.get(k, []) + way.get(k, []) * 2 for k in _CORE | way} for way in _WAYS]

LIBRARY = {
    "roll": "def roll(rng, n):\n    return [$die for _ in range(n)]",
    "hits": "def hits(xs, b):\n    return sum(1 for x in xs if $if)",
    "again": "def again(rng, xs, b=2):\n    return [$new for x in xs]",
    "Box": """\
class Box:
    def __init__(self, dice):
        self.dice, self.kept, self.hits, self.left = dice, [], 0, 1
    def __iter__(self):
        return iter(self.dice)
    def seen(self):
        return $seen
    def reroll(self, rng):
        for i, x in enumerate(self.dice):
            if x <= self.seen():
                self.dice[i] = $die
    def spend(self, rng):
        for i in range(len(self.dice)):
            if self.left and self.dice[i] == 1:
                self.left -= 1
                self.dice[i] = $die
    def score(self):
        for x in self.dice:
            self.hits += x > self.seen()
    def keep(self):
        for x in self.dice:
            if x > self.seen():
                self.kept.append(x)
    @property
    def high(self):
        return len([x for x in self.dice if x > 1])""",
}
