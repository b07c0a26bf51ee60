# ruff: noqa: E501
import pytest

import oddsmith as odds
from oddsmith import ModelError, exact
from tests.compiler.snippets import model_of
from tests.model.scripts import in_both_engines, load

HEADER = "import random, functools, itertools, collections, enum; import numpy as np\n"

# The line marked "!" is the one that the refusal must name.
CARRIED = [
    "import copy\nclass P: hp = 0\np = P()\ndef game():\n    old = copy.copy(p)\n"
    "    p.hp = 5  #!\n    return old.hp + random.randint(1, 2)",
    "T = collections.defaultdict(int)\ndef game():\n    return len(T) + T[random.randint(1, 3)]  #!",
    "T = collections.defaultdict(int)\ndef see(t, x): return (x in t) + t[x]\n"
    "def game(): return see(T, random.randint(1, 3))  #!",
    "n = 0\ndef game():\n    global n\n    n += 1  #!\n    return n",
    "turn = [0]\ndef game():\n    turn[0] = 1 - turn[0]  #!\n    return turn[0]",
    "D = [1, 2, 3]\ndef game():\n    random.shuffle(D)\n    return D.pop()  #!",
    "D = [1, 2, 3]\ndef game():\n    top = D[0]\n    random.shuffle(D)  #!\n    return top",
    "D = [1, 2, 3]\ndef top(): return D[0]\n"
    "def game():\n    x = top()\n    random.shuffle(D)  #!\n    return x",
    "D = [1, 2, 3]\ndef game():\n    if random.random() < 0.5:\n        random.shuffle(D)  #!\n"
    "    return D[0]",
    "D = [1, 2, 3]\ndef mix():\n    if random.random() < 0.5: return\n    random.shuffle(D)  #!\n"
    "def game():\n    mix()\n    return D[0]",
    "D = [1, 2, 3]; BOX = {'d': D}\n"
    "def game():\n    x = BOX['d'][0]\n    random.shuffle(D)  #!\n    return x",
    "D = [1, 2, 3]\ndef mix():\n    if random.random() < 0.5:\n        random.shuffle(D)  #!\n"
    "    return 0\ndef game(): return mix() + D[0]",
    "D = [1, 2, 3]\ndef game():\n    for _ in range(random.randint(0, 1)):\n"
    "        random.shuffle(D)  #!\n    return D[0]",
    "D = [[1], [2]]\ndef game():\n    random.shuffle(D)\n    D[0][0] += 1  #!\n    return D[0][0]",
    "def make():\n    n = 0\n    def game():\n        nonlocal n\n        n += 1  #!\n"
    "        return n\n    return game\ngame = make()",
    "class P:\n    made = 0\n    def __init__(self):\n        P.made += 1  #!\n"
    "def game(): return P().made",
    "class P:\n    hand = []\ndef game():\n    p = P()\n    p.hand.append(1)  #!\n    return len(p.hand)",
    "def game(seen=[]):\n    seen.append(1)  #!\n    return len(seen)",
    "def note(seen={}):\n    seen[len(seen)] = 1  #!\n    return len(seen)\ndef game(): return note()",
    "class G:\n    hp = 5\n    def play(self):\n        self.hp -= 1  #!\n        return self.hp\n"
    "game = G().play",
    "def game():\n    game.calls += 1  #!\n    return game.calls\ngame.calls = 0",
    "A = np.zeros(2)\ndef game():\n    A[0] += 1  #!\n    return A[0]",
    "S = set()\ndef game():\n    if random.random() < 0.02:\n        S.add(1)  #!\n    return len(S)",
    "FREE = [0]\ndef game():\n    if FREE[0]:\n        FREE[0] = 0  #!\n        return 'bonus'\n"
    "    FREE[0] = int(random.random() < 0.005)",
    "@functools.cache\ndef deck(): return list(range(5000))\ndef game():\n    return deck().pop()  #!",
    "class S(enum.Enum):\n    A = 1\nS.A.n = 0\ndef game():\n    S.A.n += 1  #!\n    return S.A.n",
    "import queue\nQ = queue.Queue()\ndef game():\n    Q.put(1)  #!\n    return Q.qsize()",
    "import operator\nclass T: pass\nt = T(); t.points = 0\ndef game():\n    t.points += 1  #!\n"
    "    return operator.attrgetter('points')(t)",
    "class T: pass\nt = T(); t.points = 0\nshow = '{0.points}'.format\ndef game():\n"
    "    t.points += 1  #!\n    return show(t)",
    "class D:\n    v = 0\n    def roll(self, other):\n        self.v = random.randint(1, 6)  #!\n"
    "        return other.v\nA, B = D(), D()\ndef game(): return A.roll(B) + 0 * B.roll(A)",
    "B = [0, 0, 0]\ndef game():\n    for i in range(2):\n        B[i] = 0  #!\n    B[2] += 1\n    return B[2]",
    "import types\nS = types.SimpleNamespace(n=0)\ndef game():\n    S.n += 1  #!\n    return str(S)",
    "A = np.zeros(2)\ndef game():\n    A[0] = 0  #!\n    A[1] += 1\n    return A[1]",
    "turns = itertools.cycle('ab')\ndef game():\n    return next(turns)  #!",
    "@functools.cache\ndef d6(): return random.randint(1, 6)\ndef game():\n    return d6()  #!",
    "x = 0\ndef game():\n    global x\n    last = x\n    x = random.random()  #!\n    return last",
    "x = 0\ndef game():\n    global x\n    x = x + 1  #!\n    return 1 // (x < 9)",
    "x = 0\ndef peek(v): return v\ndef game():\n    global x\n    y = peek(x)\n    x = 1  #!\n    return y",
]

HARMLESS = [
    "T = collections.defaultdict(int)\ndef add(t, x): return x + t[x]\n"
    "def game(): return add(T, random.randint(1, 3))",
    "T = collections.defaultdict(int)\nclass Board:\n    def __init__(self, t): self.jumps = t\n"
    "def add(x, *, t): return x + t[x]\n"
    "def game(): return add(random.randint(1, 3), t=Board(T).jumps)",
    "T = [collections.defaultdict(int)]\ndef game():\n    t = T[0]\n"
    "    return random.randint(1, 3) + t[1] + T[0][2]",
    "D = [1, 2, 3]\ndef game():\n    random.shuffle(D)\n    return D[0]",
    "D = np.arange(1, 4)\ndef game():\n    np.random.shuffle(D)\n    return D[0]",
    "from random import shuffle\nD = [1, 2, 3]\ndef deal(cards):\n    shuffle(cards)\n"
    "    return cards[0]\ndef game():\n    '''Deal.'''\n    card = deal(D)\n    return card",
    "D = [1, 2, 3]\ndef game():\n    deck = D\n    random.shuffle(deck)\n    return deck[0]",
    "D = [1, 2, 3]\ndef game():\n    n = len(D)\n    random.shuffle(D)\n    return D[n - 3]",
    "D = [1, 2, 3]\ndef game():\n    for _ in range(2):\n        random.shuffle(D)\n        top = D[0]\n"
    "    return top",
    "D = [1, 2, 3]\ndef game():\n    while True:\n        random.shuffle(D)\n        return D[0]",
    "D = [1, 2, 3]\ndef game():\n    if random.random() < 0.5: return random.randint(1, 3)\n"
    "    random.shuffle(D)\n    return D[0]",
    "D = [1, 2, 3]\ndef deal():\n    random.shuffle(D)\n    return D\n"
    "def game(): return min(deal()[:1])",
    "D = [1, 2, 3]\nclass G:\n    def __init__(self):\n        random.shuffle(D)\n"
    "        self.top = D[0]\ndef game(): return G().top",
    "def game(rng, deck=[1, 2, 3]):\n    rng.shuffle(deck)\n    return deck[0]",
    "class Deck:\n    def __init__(self): self.cards = [1, 2, 3]\n"
    "    def shuffle(self): random.shuffle(self.cards)\nD = Deck()\n"
    "def game():\n    D.shuffle()\n    return D.cards[0]",
    "def game():\n    global pos\n    pos = 0\n    move()\n    return pos\n"
    "def move():\n    global pos\n    pos += random.randint(1, 3)",
    "H = []\ndef game():\n    H.clear()\n    H.append(random.randint(1, 3))\n    return sum(H)",
    "class G:\n    def reset(self): self.hand, self.n = [], 0\n    def play(self):\n"
    "        self.reset()\n        self.hand.append(random.randint(1, 3))\n"
    "        return sum(self.hand) + self.n\ngame = G().play",
    "class P: score = 0\nPS = [P(), P()]\ndef game():\n    for p in PS:\n        p.score = 0\n"
    "    PS[1].score += random.randint(1, 3)\n    return PS[1].score",
    "S = {'hp': 0}\ndef game():\n    S['hp'] = 0\n    S['hp'] += random.randint(1, 3)\n    return S['hp']",
    "wins = 0; log = []; seen = collections.Counter()\ndef game():\n    global wins\n"
    "    x = random.randint(1, 3)\n    wins += 1\n    log.append(x)\n    seen[x] += 1\n    return x",
    "@functools.cache\ndef same(x): return x\ndef game(): return same(random.randint(1, 3))",
    "@functools.cache\ndef cards(): return [1, 2, 3]\ndef game():\n    d = cards()\n    d = d[:]\n"
    "    random.shuffle(d)\n    return d.pop()",
    "D = [1, 2, 3]\ndef top():\n    random.shuffle(D)\n    return D[0]\n"
    "def game(): return sum(top() for _ in range(1)) if top() else 0",
    "class Die:\n    def roll(self):\n        self.value = random.randint(1, 3)\n        return self.value\n"
    "A, B = Die(), Die()\ndef game(): return A.roll() + 0 * B.roll()",
    "S = {'a': 0, 'b': 0}\ndef game():\n    for k in S:\n        S[k] = 0\n"
    "    S['a'] += random.randint(1, 3)\n    return S['a']",
    "B = [0, 0]\ndef game():\n    for i in range(2):\n        B[i] = 0\n"
    "    B[1] += random.randint(1, 3)\n    return sum(B)",
    "A = np.zeros(2, int)\ndef game():\n    A[1] = 0\n    A[1] += random.randint(1, 3)\n    return A[1]",
    "T = collections.defaultdict(int)\ndef game():\n    x = random.randint(1, 3)\n    return x + T[x]",
    "F = enum.IntFlag('F', 'A B')\ndef game(): return int(F(random.randint(1, 3)))",
    "import copy\nclass B:\n    def __init__(self): self.x = [0]\nSTART = B()\ndef game():\n"
    "    b = copy.deepcopy(START)\n    b.x[0] += random.randint(1, 3)\n    return b.x[0]",
    "def game():\n    n = 0\n    def add():\n        nonlocal n\n        n += random.randint(1, 3)\n"
    "    add()\n    return n",
]


def variables(game):
    space = getattr(game, "__func__", game).__globals__
    return repr({name: value for name, value in space.items() if not name.startswith("__")})


@in_both_engines
@pytest.mark.parametrize("text", CARRIED)
def test_state_carried_between_games_is_refused_at_its_line(tmp_path, text, engine):
    game = load(tmp_path, HEADER + text)
    before = variables(game)
    line = (HEADER + text).split("#!")[0].count("\n") + 1
    with pytest.raises(ModelError, match=rf"^game.py:{line}: .*(seen by the next|is cached)"):
        engine(game)
    assert variables(game) == before


@in_both_engines
@pytest.mark.parametrize("text", HARMLESS)
def test_changes_that_no_later_game_can_see_are_allowed_and_undone(tmp_path, text, engine):
    game = load(tmp_path, HEADER + text)
    before = variables(game)
    found = dict(engine(game))
    assert found == pytest.approx(
        dict.fromkeys([1, 2, 3], 1 / 3), abs=1e-12 if engine is exact else 0.05
    )
    assert variables(game) == before
    assert dict(engine(game)) == found


@in_both_engines
def test_a_parameter_that_games_use_up_is_refused_and_given_back(engine):
    bag = [1, 2, 3]
    with pytest.raises(ModelError, match="'bag' is changed"):
        engine(lambda rng, bag: bag.pop(), {"bag": bag})
    assert bag == [1, 2, 3]


def test_copying_a_dataclass_carries_nothing():
    game = model_of("""
        @dataclass
        class Hero:
            hp: int
        START = Hero(10)
        def game():
            hero = copy.deepcopy(START)
            hero.hp -= random.randint(1, 2)
            return hero.hp
    """)
    assert dict(odds.exact(game)) == {8: 0.5, 9: 0.5}


SEEN = {}
PLAYERS = []


def test_a_count_whose_missing_key_is_caught_is_no_mere_tally():
    def repeat(rng):
        day = rng.randint(1, 3)
        try:
            SEEN[day] += 1
        except KeyError:
            SEEN[day] = 1
            return False
        return True

    with pytest.raises(ModelError, match="'SEEN' is changed by one game"):
        odds.exact(repeat)


def test_a_record_through_which_a_game_changes_its_own_object_is_no_mere_tally():
    def gold(rng):
        player = {"gold": 0}
        PLAYERS.append(player)
        for _ in range(3):
            PLAYERS[-1]["gold"] += rng.randint(0, 1)
        return player["gold"]

    with pytest.raises(ModelError, match="'PLAYERS' is changed by one game"):
        odds.exact(gold)
