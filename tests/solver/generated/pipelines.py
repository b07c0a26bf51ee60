"""A hand that passes through lists, sets, Counters and arrays, and is mapped on the way.

Its items may be awkward from the start, or become so at any step: `NEXT` takes whole numbers to
values that tie with them, round, or fail, and takes those on again.
"""

STARTS = {"a": "0", "deck": "$deck", "ys": "$other"}

_CORE = {
    "game": [
        "$fill\nreturn repr($read)",
        "$fill\n$step\nreturn repr($read)",
        "$fill\n$step\n$step\nreturn repr($read)",
        "$fill\nfor _ in range(2):\n    $step\nreturn repr($read)",
        "$fill\n$step\nif rng.random() < 0.5:\n    $step\nreturn repr($read)",
        "$fill\n$adding\nreturn repr(a)",
        "$fill\n$step\nreturn repr(($read, $read))",
        "xs = []\nfor _ in range(3):\n    xs.append($draw_one)\n    $step\nreturn repr($read)",
        "$keeping\nreturn repr($read)",
    ],
    "draw_one": ["rng.choice(deck)"],
    "fill": [
        *("xs = rng.choices(deck, k=3)", "xs = rng.sample(deck, 3)", "xs = rng.sample(deck, 2)"),
        *("xs = [$draw_one for _ in range(3)]", "rng.shuffle(deck)\nxs = deck[:3]"),
        *("rng.shuffle(deck)\nxs, ys = deck[:2], deck[2:]", "xs = deck\nrng.shuffle(xs)"),
        *("xs = []\nfor _ in range(3):\n    xs.append($draw_one)", "xs = dealt(rng, deck)"),
        *("rng.shuffle(deck)\nxs = [deck.pop() for _ in range(3)]", "xs = rng.choices(deck, k=2)"),
        "xs = [$mapped for x in rng.choices(deck, k=3)]",
        "xs = []\nfor _ in range(3):\n    x = $draw_one\n    xs += [$mapped]",
        "xs = np.random.choice(deck, 3).tolist()",
    ],
    "keeping": [
        "seen = set()\nfor _ in range(3):\n    seen.add($draw_one)\nxs = sorted(seen)",
        "seen = set()\nfor _ in range(3):\n    x = $draw_one\n    seen |= {$mapped}\n"
        "xs = sorted(seen)",
        "seen = Counter()\nfor _ in range(3):\n    seen[$draw_one] += 1\nxs = list(seen.$view())",
        "seen = {}\nfor _ in range(3):\n    x = $draw_one\n    seen[x] = $mapped\n"
        "xs = list(seen.$view())",
    ],
    "view": ["keys", "values"],
    "other": ["[]", "[$item]", "[$item, $item]"],
    "mapped": [
        "NEXT[x]",
        "NEXT[x]",
        "NEXT[x]",
        "NEXT.get(x, x)",
        "onward(x)",
        "x",
        "NEXT[x] if $test else x",
    ],
    "test": ["x != $item", "x in WANTED", "x", "x < $item", "x == $item", "NEXT[x] != $item"],
    "step": ["xs = [$mapped for x in xs]", "xs = $made", "$change", "$change"],
    "change": [
        *("ys = $list", "xs = ys + xs"),
        *("xs.append($item)", "xs += ys", "xs.extend($list)", "xs.sort()", "ys, xs = xs, ys"),
        *("ys = [$mapped for x in xs]\nxs = ys", "if $item in xs:\n    xs.remove($item)"),
        *("xs[:] = $list", "for i, x in enumerate(xs):\n    xs[i] = $mapped"),
        "ys = []\nfor x in xs:\n    if $test:\n        ys.append($mapped)\nxs = ys",
    ],
    "adding": [
        "for x in $list:\n    a += $mapped",
        "for x in $list:\n    if $test:\n        a += 1",
        "for x, n in $counts.items():\n    a += n * $mapped",
    ],
    "list": ["xs", "xs", "xs", "[$mapped for x in xs]", "$made", "$made"],
    "made": [
        *("[$mapped for x in $list]", "[x for x in $list if $test]"),
        *("[$mapped for x in $list if $test]", "sorted($list)", "list($list)", "($list + ys)"),
        *("(ys + $list)", "sorted($set)", "list($counts.$view())", "$array.tolist()", "xs.copy()"),
        *("advanced($list)", "list(map(onward, $list))", "sorted($list, reverse=True)[:2]"),
        *("(xs or ys)", "heapq.nlargest(2, $list)", "[$mapped for x, n in $counts.items()]"),
    ],
    "set": ["set($list)", "{$mapped for x in $list}", "frozenset($list)", "$joined", "$joined"],
    "joined": [
        *("($set & WANTED)", "(WANTED & $set)", "($set | WANTED)", "(WANTED - $set)"),
        *("($set - WANTED)", "WANTED.intersection($list)", "$set.intersection(ys)"),
    ],
    "counts": ["Counter($list)", "Counter($list)", "Counter($mapped for x in $list)"],
    "array": ["np.array($list)", "np.array($list)", "np.sort($array)", "($array * 2)"],
    "fold": ["sum", "max", "min", "any", "all", "sorted"],
    "read": ["$fold($list)", "sorted($set)", "$reading", "$reading", "$reading"],
    "reading": [
        *("$fold($mapped for x in $list)", "len($list)"),
        *("$fold($test for x in $list)", "$list.count($item)", "($item in $list)", "len($set)"),
        *("max($set)", "($set <= WANTED)", "($set == WANTED)", "bool($set)"),
        *("sorted($counts.values())", "$counts[$item]", "max($counts)", "sorted($counts.items())"),
        *("$counts.most_common(1)[0][1]", "np.$fold_array($list)", "$array.$fold_array()"),
        *("len(np.unique($list))", "($array > $item).sum()", "($array == $item).any()"),
        *("statistics.median($list)", "statistics.mean($list)", "max($list, default=0)"),
        *("sorted($list)[-1]", "sum(sorted($list)[1:])", "WANTED.isdisjoint($list)"),
    ],
    "fold_array": ["sum", "max", "min", "mean"],
}


def _theme(plain, awkward, mappings):
    """Rules for six `plain` items, and for `awkward` ones that tie with the first, or worse."""
    decks = [plain[:3], [plain[2], plain[0], plain[0], plain[1]], [*plain[:2], "$odd"]]
    at_once = ["$item", "$odd", plain[0], *plain[:3]]
    later = [*plain[3:], "$odd", "$odd", plain[0]]
    return _CORE | {
        "deck": [f"[{', '.join(deck)}]" for deck in (*decks, ["$odd", "$odd", "$item"])],
        "item": [plain[0], *plain[:4], "$odd", "$odd"],
        "odd": awkward,
        "mapped": [*_CORE["mapped"], "$changed"],
        "changed": mappings,
        "table": [
            "{" + ", ".join(map("{}: {}".format, plain, values)) + "}"
            for values in (at_once, later, later)
        ],
    }


_WHOLE = ["1", "2", "3", "4", "5", "0"]
_HALVES = ["1.0", "0.5", "1.5", "2.0", "2.5", "3.0"]
_TEXTS = ["'a'", "'b'", "'c'", "'ab'", "'d'", "''"]
_PAIRS = ["(1, 'h')", "(2, 'h')", "(1, 's')", "(2, 's')", "(3, 's')", "(0, 'h')"]
_ARITHMETIC = ["(x + 1)", "(x % 2)", "min(x, $item)", "(x * $item)", "(6 // x)", "(x > 1)", "(-x)"]

THEMES = [
    _theme(_WHOLE, ["0", "2", "7"], _ARITHMETIC),
    _theme(_WHOLE, ["1.0", "True"], _ARITHMETIC),
    _theme(_WHOLE, ["Face.ONE", "Fraction(1)", "np.int64(1)"], _ARITHMETIC),
    _theme(_WHOLE, ["0.1", "0.2", "0.7", "1e16"], _ARITHMETIC),
    _theme(_WHOLE, ["None", "'a'", "frozenset([1])", "frozenset([2])"], _ARITHMETIC),
    _theme(_WHOLE, ["(2**53 + 1)", "2.0**53", "2**63", "(2**63 - 1)", "np.int8(99)"], _ARITHMETIC),
    _theme(_HALVES, ["1", "0.1", "0.0", "-0.0"], _ARITHMETIC),
    _theme(_TEXTS, ["'a\\0'", "np.str_('a')", "1"], ["x[0]", "(x * 2)", "len(x)"]),
    _theme(_PAIRS, ["(True, 'h')", "Card(1, 'h')", "(1.0, 'h')", "(1, 0)"], ["x[0]", "x[::-1]"]),
]

LIBRARY = {
    "Face": "Face = IntEnum('Face', 'ONE TWO')",
    "Card": "Card = namedtuple('Card', 'rank suit')",
    "NEXT": "NEXT = $table",
    "WANTED": "WANTED = {$item, $item}",
    "onward": "def onward(x):\n    return NEXT[x]",
    "advanced": "def advanced(xs):\n    return [NEXT[x] for x in xs]",
    "dealt": "def dealt(rng, deck):\n    return rng.sample(deck, 3)",
}
