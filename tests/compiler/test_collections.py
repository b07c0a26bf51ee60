import pytest

from tests.compiler.snippets import model_of, returning
from tests.compiler.tiers import agree

DICE = """
    xs = [rng.randint(1, 5) for _ in range(rng.randint(2, 6))]
    ys = [rng.randint(1, 5) for _ in range(3)]
    i, j = rng.randint(-8, 8), rng.randint(-8, 8)
"""
WORDS = """
    s = "".join(rng.choices("ab, Z1", k=rng.randint(1, 7)))
    t, i = rng.choice(["a", "ab", ", ", "é"]), rng.randint(-30, 30)
"""


def first(expressions):
    return expressions[0]


@pytest.mark.parametrize(
    "expressions",
    [
        ["xs[i:j]", "xs[::-1]", "xs[i:j:2]", "xs[i:j:-2]", "xs[-1], xs[i % 2 - 2]", "(*ys, 1)[i:]"],
        [
            "xs + ys",
            "ys * i",
            "xs < ys, xs >= ys",
            "xs[:2] == ys[:2]",
            "i in xs",
            "xs == tuple(xs)",
        ],
        ["sorted(xs)", "sorted(xs * 9, reverse=True)", "sorted(xs * 5, key=lambda x: x % 2)"],
        [
            "sorted(enumerate(xs), key=operator.itemgetter(1), reverse=True)",
            "sorted(zip(xs, 'dcba'))",
        ],
        [
            "max(xs, key=xs.count)",
            "min(xs, key=lambda x: (x % 2, -x))",
            "max(xs[4:], default=None)",
        ],
        [
            "list(map(max, xs, ys))",
            "list(filter(None, [i, 0, j]))",
            "list(reversed(xs))",
            "xs.index(xs[1])",
        ],
        [
            "list(range(i, j, 3))",
            "range(9, i, -2)[1:].start",
            "j in range(i, 9, 2)",
            "len(range(j, i))",
        ],
        [
            "any(x > 4 for x in xs), all(ys)",
            "next((x for x in xs if x > 3), None)",
            "sum([xs, ys], [])",
        ],
        [
            "[(x, y) for x in xs if x > 2 for y in ys if y < x]",
            "[y for x in xs if (y := x * 2) > 4]",
        ],
        ["list(Counter(xs).items())", "Counter(xs).most_common(2)", "list(Counter(xs).elements())"],
        [
            "list((Counter(xs) - Counter(ys)).items())",
            "Counter(xs) >= Counter(ys)",
            "Counter(xs)[i]",
        ],
        [
            "list({x: n for n, x in enumerate(xs)}.items())",
            "{1: 'a', 2.0: 'b', (3,): 'c'}.get(xs[0])",
        ],
        ["dict(zip(xs, ys)) == dict(zip(ys, xs))", "list({**dict.fromkeys(xs, 0), 3: i}.values())"],
        [
            "set(xs) & set(ys)",
            "set(xs) | {i}",
            "set(xs) - set(ys)",
            "set(xs) ^ set(ys)",
            "set(ys) <= set(xs)",
        ],
        [
            "sorted(set(xs))",
            "max(xs.count(x) for x in set(xs))",
            "sorted([xs.count(x) for x in set(xs)])",
        ],
        [
            "len({frozenset(xs), frozenset(ys), tuple(ys), (1, 2, 3)})",
            "len({x * y * 32 for x in range(40) for y in xs})",
        ],
        [
            "list(itertools.combinations(xs, 3))",
            "list(itertools.permutations(xs[:4], 2))",
            "list(itertools.product(ys, 'ab'))",
        ],
        ["[(k, len(list(g))) for k, g in itertools.groupby(xs)]", "list(itertools.accumulate(xs))"],
        [
            "list(itertools.islice(itertools.cycle(ys), 1, 8))",
            "list(itertools.pairwise(itertools.chain(xs, ys)))",
        ],
        [
            "list(zip(*[xs, ys]))",
            "max(*xs), rng.randint(*sorted(ys[:2]))",
            "list(itertools.chain(*[xs, ys]))",
        ],
        [
            "list(itertools.zip_longest(xs, ys))",
            "list(itertools.compress(xs, [i > 0, 1]))",
            "rng.random() < 1 - Fraction(1, 3)",
        ],
        [
            "str(xs), str((i,)), str((ys, None))",
            "statistics.mode(xs), statistics.mean(x > 2 for x in xs)",
            "math.lcm(i, j)",
        ],
        [
            "heapq.nlargest(2, xs)",
            "bisect.bisect(sorted(xs), 3)",
            "functools.reduce(operator.mul, xs)",
        ],
    ],
    ids=first,
)
def test_expressions_on_collections(expressions):
    agree(returning(DICE, expressions), trials=600)


@pytest.mark.parametrize(
    "expressions",
    [
        [
            "s + t",
            "s[::-1], s[-1]",
            "t * (i % 3)",
            "t in s, s.find(t), s.count(t)",
            "s < t, s == t",
        ],
        ["s.partition(t), s.rpartition(t)", "s.rfind(t), s.removeprefix(t), s.removesuffix(t)"],
        ["s.split(t, i % 3), s.split(None, i % 3 - 1)", "s.isupper(), s.islower()"],
        [
            "s.split(), s.split(t)",
            "s.replace(t, 'xy')",
            "s.strip(), s.lstrip('a')",
            "s.upper(), s.lower()",
        ],
        [
            "f'{t}-{i}{None}'",
            "str(i * 997), int(str(i))",
            "'{}:{}'.format(i, t)",
            "t.join(sorted(s))",
        ],
        [
            "s.startswith(t), s.endswith(('a', 'b'))",
            "s.isdigit(), s.isalpha()",
            "chr(ord(s[0]) + 1)",
        ],
        ["'%d-%s' % (i, t)", "bin(i), str(i).zfill(4)", "s.capitalize()"],
        ["{'a': 1, 'ab': 2}.get(s, 0)", "Counter(s).most_common(1)", "'x y'.split()[i % 2]"],
    ],
    ids=first,
)
def test_expressions_on_strings(expressions):
    agree(returning(WORDS, expressions), trials=800)


def test_a_list_under_every_change():
    game = model_of("""
        xs = [1, 2, 3]
        alias = xs
        for _ in range(40):
            i, move = rng.randint(-3, 3), rng.randrange(10)
            if move == 0: xs.insert(i, move)
            elif move == 1 and len(xs) > 3: xs.pop(i)
            elif move == 2 and i in xs: xs.remove(i)
            elif move == 3: xs += [i, 7]
            elif move == 4: xs[i:2] = [9] * i
            elif move == 5: del xs[:i:None]
            elif move == 6: xs.reverse()
            elif move == 7 and len(xs) < 30: xs.extend(xs)
            elif move == 8: xs.sort(key=abs)
            else: xs.append(i)
        return alias
    """)
    agree(game)


def test_a_list_may_change_while_it_is_looped_over():
    game = model_of("""
        xs = rng.choices(range(4), k=8)
        for x in xs:
            if x == 0: xs.remove(x)
            elif x == 3: xs.append(1)
        first, *middle, last = [0, *xs, 9]
        return first, middle, last
    """)
    agree(game)


def test_dicts_and_sets_through_growth_and_removal():
    game = model_of("""
        table, seen = {}, set()
        for step in range(300):
            key = rng.randrange(90) * 16
            if rng.random() < 0.3:
                table.pop(key, None)
                seen.discard(key)
            else:
                table[key] = table.get(key, 0) + step
                seen.add(key)
        copied = table.copy()
        copied[-1] = copied.popitem()[1]
        return list(copied.items()), seen, set(table) == seen
    """)
    agree(game, trials=40)


def test_default_dicts_counters_deques_and_heaps():
    game = model_of("""
        piles, score, queue, heap = defaultdict(list), Counter(a=1), deque("abc"), []
        for turn in range(12):
            queue.rotate(rng.randint(-2, 2))
            who = queue.popleft()
            queue.append(who)
            piles[who].append(turn)
            score[who] += rng.randint(1, 3)
            heapq.heappush(heap, (rng.randint(1, 4), who))
        score.subtract("ab")
        score += Counter("cc")
        return list(piles.items()), score.most_common(), queue, heapq.heappop(heap), heap
    """)
    agree(game)


def test_a_deque_keeps_its_latest_items():
    game = model_of("""
        recent = deque("abc", maxlen=rng.randint(0, 4))
        recent.extend(rng.choices("HT", k=2))
        twin = recent.copy()
        twin.appendleft("x")
        return recent, twin, twin.maxlen
    """)
    agree(game)


def test_copies_are_as_deep_as_pythons():
    game = model_of("""
        @dataclass
        class Team:
            hp: list
            kit: dict
        START = {"red": Team([3, 4], {"bow": (1, [2])})}
        def game(rng):
            deep = copy.deepcopy(START)
            shallow = copy.copy(deep["red"])
            shallow.hp[0] -= rng.randint(1, 3)
            shallow.kit["bow"][1].append(7)
            shallow.kit = {}
            return deep["red"].hp, deep["red"].kit["bow"], START["red"].hp
    """)
    agree(game)


def test_rows_made_by_repetition_are_one_row():
    game = model_of("""
        shared, apart = [[0] * 2] * 2, [[0] * 2 for _ in range(2)]
        r, c = rng.randrange(2), rng.randrange(2)
        shared[r][c] = apart[r][c] = 1.5
        return shared, apart, shared[0] is shared[1], apart[0] is apart[1]
    """)
    agree(game)


def test_a_tuple_that_grows():
    game = model_of("""
        path, seen = (), {(): 0, (1, 0): 5}
        while rng.random() < 0.8:
            path += (rng.randrange(2),)
            seen[path] = seen.get(path, 0) + 1
        return path, sum(seen.values())
    """)
    agree(game)


@pytest.mark.parametrize(
    "fault",
    [
        "table = {1: 1}\nfor key in table:\n    if n == 0: table[2] = 2",
        "a, b = [1, 2, 3][: 2 + (n == 0)]",
        "{1: 2}[1 if n else 5]",
        "[1, 2].remove(2 if n else 3)",
        "max([1][:n])",
        "assert n",
        "try:\n    n = 10 // n\nexcept ZeroDivisionError as error:\n    n = len(str(error))",
        "if n: late = 1\nn += late",
    ],
)
def test_a_game_that_raises_is_played_by_the_interpreter(fault):
    agree(model_of(f"n = rng.randrange(20)\n{fault}\nreturn n"), hands_back=True)
