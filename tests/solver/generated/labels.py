"""Collections of labels that seem interchangeable, from sources that may not be fair or steady."""

STARTS = {"a": "0", "red": "[0, 1, 2]", "black": "[3]"}

_CORE = {
    "game": [
        "$source\n$collect\nreturn a, $size",
        "$source\ndef collect(rng, red, black):\n    a = 0\n    $collect\n    return a, $size\n"
        "return collect(rng, red, black)",
    ],
    "collect": [
        "held = $empty\nfor _ in range(3):\n    x = $label\n    $hold\n    $then",
        "held = $empty\nx = $label\nfor _ in range(2):\n    $hold\n    $then\n    x = $label\n"
        "for _ in range(1):\n    $hold",
        "held = $empty\nfor _ in range(3):\n    if (x := $label) in held:\n        a += 2\n"
        "    $hold",
        "rolls = [$label for _ in range(3)]\nheld = $empty\nfor x in rolls:\n    $hold\n$after",
    ],
    "after": ["pass", "pass", "a += rolls[0] == rolls[1]", "a += x in held"],
    "then": [
        *("pass", "pass", "pass", "a += len(held)", "red.pop(0)", "shrink(red)", "red[0] = 1"),
        *("alias = red\nalias += [0]", "black.append(1)", "red.reverse()"),
    ],
}

_SOURCES = [
    {
        "source": ["pass"],
        "label": [
            *(
                "rng.randrange(4)",
                "rng.randint(0, 2)",
                "rng.choice(red + black)",
                "rng.choice(red)",
            ),
            *("rng.randrange(len(red))", "rng.choice([0, 1, 1.0, True])", "rng.randrange(0, 4, 2)"),
            *("rng.choice(range(-1, 2))", "rng.choice(red * 1)", "rng.choice(LOADED)"),
            *("rng.randrange(-4, 4, 3)", "rng.choice((0, 0, 1))"),
            *("label(rng)", "label(rng)", "label(rng, 2)", "label(rng, top=len(red))"),
        ],
    },
    {
        "source": ["rng = np.random.default_rng()"],
        "label": [
            "rng.choice(3)",
            "rng.integers(3)",
            "rng.choice(red)",
            "rng.choice([0, 1], p=[0.25, 0.75])",
        ],
    },
    {
        "source": ["rng = np.random.RandomState()", "rng = np.random"],
        "label": [
            "rng.randint(0, 3)",
            "rng.randint(3)",
            "rng.choice(3)",
            "rng.choice(red + black)",
        ],
    },
]

_HOLDERS = [
    {
        "empty": ["set()"],
        "hold": [
            "held.add(x)",
            "a += x in held\nheld.add(x)",
            "if x in held:\n    break\nheld.add(x)",
        ],
        "size": ["len(held)", "len(held) == 3"],
    },
    {
        "empty": ["[]"],
        "hold": [
            "held.append(x)",
            "a += x in held\nheld += [x]",
            "a += held.count(x)\nheld.append(x)",
        ],
        "size": ["len(set(held))", "max(Counter(held).values())"],
    },
    {
        "empty": ["Counter()", "defaultdict(int)"],
        "hold": ["held[x] += 1", "held[x] = held.get(x, 0) + 1", "held[x] = 1 - held[x]"],
        "size": ["len(held)", "max(held.values())", "repr(sorted(held.values()))"],
    },
    {
        "empty": ["[0] * 4", "[0] * 5", "[1] * 3"],
        "hold": ["held[x] += 1", "held[x] = 2", "a += held[x]\nheld[x] += 1"],
        "size": ["max(held)", "held.count(0)", "repr(sorted(held))"],
    },
]

THEMES = [_CORE | source | holder for source in (_SOURCES[0], *_SOURCES) for holder in _HOLDERS]

LIBRARY = {
    "label": "def label(rng, top=3):\n    return rng.randint(1, top)",
    "shrink": "def shrink(items):\n    del items[2:]",
    "LOADED": """\
class Loaded(tuple):
    def __getitem__(self, at):
        return min(at, 1)
LOADED = Loaded([0, 1, 2])""",
}
