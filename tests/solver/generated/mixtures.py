"""One method whose statements each invite a different pass, so that the passes meet.

Every variable is of a kind that some shortcut looks for, and is read at the end only now and then.
"""

STARTS = {}

_VARIABLES = {
    "x": "1",
    "hits": "0",
    "pips": "0",
    "turn": "0",
    "flips": "''",
    "log": "[]",
    "seen": "set()",
    "counts": "Counter()",
    "rolls": "given",
}

_CORE = {
    "preamble": [
        "class Player:\n"
        "    def __init__(self):\n"
        "        self.face = 0\n        self.need = 1\n        self.thrown = 0\n"
        "        self.kept = []\n"
        "    def roll(self, rng):\n        $rolling\n"
        "    def play(self, rng, given):\n"
        + "".join(f"        {name} = {start}\n" for name, start in _VARIABLES.items())
        + "        $body\n        return $read, $read"
    ],
    "game": [
        "return repr(Player().play(rng, $given))",
        "player = Player()\nresult = player.play(rng, $given)\nreturn repr((result, player.$word))",
    ],
    "given": ["[2, 1]", "[$die for _ in range(3)]", "rng.sample([1, 2, 3], 2)"],
    "word": ["thrown", "kept", "face"],
    "rolling": [
        "return $die",
        "self.thrown += 1\nreturn $die",
        "self.face = $die\nself.thrown += 1\nreturn self.face",
        "self.face = $die\nprint(self.face)\nreturn self.face",
    ],
    "body": ["$block\n$block", "$block\n$block\n$block", "$setting\n$block\n$block\n$block"],
    "block": [
        *("$plain", "$plain", "$drawing", "$drawing", "if $test:\n    $plain"),
        *("for x in rolls:\n    $plain", "for x in rolls:\n    if $test:\n        $plain"),
        "for _ in range(2):\n    $drawing\n    $plain",
        "for _ in range(3):\n    x = $roll\n    if $test:\n        $jump\n    $plain\n    $plain",
        "if $test:\n    return $read",
    ],
    "jump": ["break", "continue", "return $read", "$plain"],
    "die": ["rng.randint(1, 2)", "rng.randint(1, 2)", "rng.choice([1, 2, 3])"],
    "roll": ["$die", "$die", "self.roll(rng)"],
    "number": ["x", "x", "1", "2"],
    "setting": ["x = $die"],
    "drawing": ["x = $roll", "hits += $roll"],
    "plain": ["pips += $number", "hits += $number", "print($read)", "print(f'{$number}')"],
    "test": ["x >= $number", "x == 1", "$number > 1"],
    "read": ["hits", "hits", "$number", "$test"],
}

_INVITATIONS = [
    {
        "block": ["self.need = $roll\n$using\n$using", "self.need = x + 1\n$using\n$using"] * 3,
        "using": [
            *("hits += self.need", "pips += self.need", "pips += x\nx = self.need"),
            *("for x in rolls:\n    hits += x >= self.need", "if self.need > 1:\n    $plain"),
        ],
        "drawing": ["self.face = $roll\nx = self.face"],
        "plain": ["self.thrown += 1", "self.kept.append(x)"],
    },
    {
        "drawing": ["rolls = [$roll if $test else x for x in rolls]", "rolls += [$roll]"],
        "plain": ["hits += sum($test for x in rolls)", "log = [x for x in rolls if $test]"],
        "number": ["rolls.count(1)", "len(rolls)"],
        "read": ["sum(rolls)", "sorted(rolls)", "max(rolls)", "sum(log)"],
    },
    {
        "drawing": ["seen.add($die)", "counts[$die] += 1"],
        "plain": ["seen.add(x)", "counts[x] += 1"],
        "test": ["x in seen", "counts[x] > 0"],
        "read": ["len(seen)", "sorted(counts.values())"],
    },
    {
        "drawing": ["flips += rng.choice('HT')", "log.append($roll)"],
        "plain": ["flips += 'HT'[x % 2]", "log.append($number)", "turn += 1"],
        "test": ["flips.endswith('HT')", "log[-2:] == [1, 1]", "turn % 2", "'HH' in flips"],
        "read": ["len(flips)", "flips[-1:]", "len(log)", "turn % 3"],
    },
    {
        "drawing": ["hits += sum([$roll for _ in range(2)])", "x = max($roll for x in rolls)"],
        "plain": ["hits += (lambda: $number)()", "pips, log = 0, []", "x, hits = hits % 3, x"],
        "test": ["any($roll > x for _ in range(2))", "rng.random() < 0.5"],
    },
    {
        "setting": ["rolls = [1, 2, 2, 3]\nrng.shuffle(rolls)"] * 2,
        "drawing": ["x = rolls.pop() if rolls else 1", "rng.shuffle(rolls)"],
        "number": ["sum(rolls[:2])"],
        "test": ["1 in rolls[:2]"],
    },
]

THEMES = [
    {k: _CORE.get(k, []) + first.get(k, []) + second.get(k, []) for k in _CORE | first | second}
    for at, first in enumerate(_INVITATIONS)
    for second in _INVITATIONS[at:]
]

LIBRARY = {}
