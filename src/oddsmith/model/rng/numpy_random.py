"""NumPy's two random interfaces, written on an `Rng`.

NumPy itself decides what a call means. The call is first made on a real generator of the same kind,
as a dry run: that raises what NumPy raises, and shows the result's type, shape and dtype. Only the
values are then drawn from the `Rng`, one at a time, so that the solver can follow each.

A call that is not written out here goes to a real generator seeded by the `Rng`, and cannot be
solved exactly. While sampling, so does a large array. NumPy is imported in the methods: a model
that never uses it does not load it.
"""

import math
from collections.abc import Callable
from functools import partial
from operator import index
from typing import Any

from oddsmith.model.rng import numpy_values as values
from oddsmith.model.rng.generator import Rng
from oddsmith.model.rng.numpy_dry_runs import dry_generator, dry_run, real_generator
from oddsmith.model.signals import Refusal, reseeding

# From this many elements on, seeding a NumPy generator costs less than drawing them one by one.
BULK = 100
_WIDEST = 2**31  # the bounds that NumPy's default integers hold on every system
_STATE = ("bit_generator", "spawn", "get_state", "random_raw", "jumped", "advance")


class _NumpyMethods:
    """What `numpy.random` and a `Generator` have in common."""

    _is_legacy: bool

    def __init__(self, rng: Rng) -> None:
        self.rng = rng

    def __deepcopy__(self, memo: object) -> "_NumpyMethods":
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "rng":
            raise AttributeError(name)
        if name in _STATE or name.endswith("_bit_generator"):
            raise Refusal(f"a generator's {name} cannot be used inside a model. Draw from it.")
        getattr(self._dry, name)
        return partial(self._left_to_numpy, name)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return self._each("uniform", values.uniform, (low, high), size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._each("normal", values.normal, (loc, scale), size)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return self._each("exponential", values.exponential, (scale,), size)

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return self._each("gamma", values.gamma, (shape, scale), size)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return self._each("beta", values.beta, (a, b), size)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._each("binomial", values.binomial, (n, p), size)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return self._each("poisson", values.poisson, (lam,), size)

    def geometric(self, p: Any, size: Any = None) -> Any:
        return self._each("geometric", values.geometric, (p,), size)

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Any = None) -> Any:
        return self._each("hypergeometric", values.hypergeometric, (ngood, nbad, nsample), size)

    def multinomial(self, n: Any, pvals: Any, size: Any = None) -> Any:
        import numpy as np

        counts = self._dry.multinomial(n, pvals, size)
        if self._in_bulk(int(counts.sum())):
            return self._real().multinomial(n, pvals, size)
        if counts.size:
            tries, chances = np.broadcast_to(n, counts.shape[:-1]), np.asarray(pvals)
            chances = np.broadcast_to(chances, counts.shape)
            for at in np.ndindex(tries.shape):
                counts[at] = values.multinomial(self.rng, int(tries[at]), chances[at].tolist())
        return counts

    def bytes(self, length: Any) -> bytes:
        return self.rng.randbytes(len(self._dry.bytes(length)))

    @property
    def _dry(self) -> Any:
        return dry_generator(self._is_legacy)

    def _real(self) -> Any:
        return real_generator(self._is_legacy, [self.rng.getrandbits(32) for _ in range(4)])

    def _in_bulk(self, count: int) -> bool:
        return count >= BULK and self.rng._samples

    def _left_to_numpy(self, name: str, /, *args: Any, **keywords: Any) -> Any:
        self.rng._unlisted(name)
        return getattr(self._real(), name)(*args, **keywords)

    def _random(self, size: Any) -> Any:
        return self.rng.random() if size is None else self._each("random", values.random, (), size)

    def _each(
        self, name: str, draw: Callable[..., Any], given: tuple[Any, ...], size: Any, *more: Any
    ) -> Any:
        """One draw, or an array of them. `more` is what NumPy's method takes after the size."""
        import numpy as np

        if size is not None and self._in_bulk(_count(size)):
            return getattr(self._real(), name)(*given, size, *more)
        like = dry_run(self._is_legacy, name, *given, size, *more)
        if not isinstance(like, np.ndarray):
            drawn = draw(self.rng, *given)
            return drawn if _is_interval(drawn) else type(like)(drawn)
        if self._in_bulk(like.size):
            return getattr(self._real(), name)(*given, size, *more)
        if not like.size:
            return like.copy()
        if {int, float}.issuperset(map(type, given)):
            drawn = [draw(self.rng, *given) for _ in range(like.size)]
        else:
            columns = [np.broadcast_to(value, like.shape).ravel().tolist() for value in given]
            drawn = [draw(self.rng, *row) for row in zip(*columns, strict=True)]
        if any(map(_is_interval, drawn)):
            return self.rng._interval_array(drawn, like.shape)
        return np.array(drawn, like.dtype).reshape(like.shape).copy()  # or it is a view

    def _choice(self, a: Any, size: Any, replace: Any, p: Any, *more: Any) -> Any:
        import numpy as np

        items = np.asarray(a)
        given = (a, size, replace, p, *more)
        if size is not None and self._in_bulk(_count(size)):
            return self._real().choice(*given)
        like = dry_run(self._is_legacy, "choice", *given)
        axis, shuffle = more or (0, True)
        n = items.shape[axis] if items.ndim else index(items.item())
        count = 1 if size is None else _count(size)
        chances = None if p is None else np.asarray(p).tolist()
        places = values.places(self.rng, n, count, replace, chances, shuffle)
        if size is None and items.ndim == 1:
            return items[places[0]]
        if size is None:
            return items.take(places[0], axis) if items.ndim else type(like)(places[0])
        chosen = items.take(np.array(places, np.intp), axis) if items.ndim else places
        return np.array(chosen, like.dtype).reshape(like.shape).copy()

    def _shuffle(self, x: Any, *axis: Any) -> None:
        import numpy as np

        if not isinstance(x, np.ndarray):
            self._dry.shuffle([None] * min(len(x), 2), *axis)
            self.rng.shuffle(x)
        elif x.ndim and self._in_bulk(len(x)):
            self._real().shuffle(x, *axis)
        else:
            self._dry.shuffle(x.copy() if x.flags.writeable else x, *axis)
            if x.size:
                along = axis[0] if axis else 0
                x[...] = x.take(self._order(x.shape[along]), along)

    def _permutation(self, x: Any, *axis: Any) -> Any:
        import numpy as np

        if isinstance(x, int | np.integer):
            items, axis = np.arange(x), ()
        elif not (items := np.array(x)).ndim:
            return self._dry.permutation(x, *axis)  # which raises
        self._shuffle(items, *axis)
        if items.ndim == 1:
            return items
        like = self._dry.permutation(x, *axis)  # its layout decides whether `ravel` gives a view
        like[...] = items
        return like

    def _order(self, n: int) -> Any:
        if self._in_bulk(n):
            return self._real().permutation(n)
        order = list(range(n))
        self.rng.shuffle(order)
        return order


class NumpyGenerator(_NumpyMethods):
    """Stands in for what `numpy.random.default_rng()` returns."""

    _is_legacy = False

    def random(self, size: Any = None, dtype: Any = float, out: Any = None) -> Any:
        if not _is_double(dtype):
            return self._left_to_numpy("random", size, dtype, out)
        if out is None:
            return self._random(size)
        self._dry.random(size, dtype, out)
        out[...] = self._random(out.shape)
        return out

    def standard_normal(self, size: Any = None, dtype: Any = float, out: Any = None) -> Any:
        if out is None and _is_double(dtype):
            return self.normal(0.0, 1.0, size)
        return self._left_to_numpy("standard_normal", size, dtype, out)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = "int64",
        endpoint: Any = False,
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        draw = values.integer_up_to if endpoint else values.integer
        return self._each("integers", draw, (low, high), size, dtype, endpoint)

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: Any = True,
        p: Any = None,
        axis: Any = 0,
        shuffle: Any = True,
    ) -> Any:
        return self._choice(a, size, replace, p, axis, shuffle)

    def multivariate_hypergeometric(
        self, colors: Any, nsample: Any, size: Any = None, method: Any = "marginals"
    ) -> Any:
        import numpy as np

        counts = self._dry.multivariate_hypergeometric(colors, nsample, size, method)
        if self._in_bulk(int(counts.sum())):
            return self._real().multivariate_hypergeometric(colors, nsample, size, method)
        for at in np.ndindex(counts.shape[:-1]):
            counts[at] = values.hand(self.rng, list(map(int, colors)), int(nsample))
        return counts

    def shuffle(self, x: Any, axis: Any = 0) -> None:
        self._shuffle(x, axis)

    def permutation(self, x: Any, axis: Any = 0) -> Any:
        return self._permutation(x, axis)

    def permuted(self, x: Any, *, axis: Any = None, out: Any = None) -> Any:
        import numpy as np

        items = np.array(x)
        if self._in_bulk(items.size):
            return self._real().permuted(items, axis=axis, out=out)
        out = self._dry.permuted(items, axis=axis, out=out)
        flat = items.ravel()
        rows = flat if axis is None else np.moveaxis(items, axis, -1)
        for at in np.ndindex(rows.shape[:-1]):
            rows[at] = rows[at].take(self._order(rows.shape[-1]))
        out[...] = flat.reshape(items.shape) if axis is None else items
        return out


class LegacyNumpy(_NumpyMethods):
    """Stands in for the functions of `numpy.random`, and for a `RandomState`."""

    _is_legacy = True

    def random(self, size: Any = None) -> Any:
        return self._random(size)

    random_sample = sample = ranf = random

    def rand(self, *shape: Any) -> Any:
        return self._random(shape or None)

    def standard_normal(self, size: Any = None) -> Any:
        return self.normal(0.0, 1.0, size)

    def randn(self, *shape: Any) -> Any:
        return self.standard_normal(shape or None)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        low, high = (0, low) if high is None else (low, high)
        plain = size is None and dtype is int and type(low) is int is type(high)
        if plain and -_WIDEST <= low < high <= _WIDEST:
            return self.rng.randrange(low, high)
        return self._each("randint", values.integer, (low, high), size, dtype)

    def random_integers(self, low: Any, high: Any = None, size: Any = None) -> Any:
        low, high = (1, low) if high is None else (low, high)
        return self.randint(low, int(high) + 1, size, "l")

    def choice(self, a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
        return self._choice(a, size, replace, p)

    def shuffle(self, x: Any) -> None:
        self._shuffle(x)

    def permutation(self, x: Any) -> Any:
        return self._permutation(x)

    def seed(self, seed: object = None) -> None:
        self.rng.seed(seed)

    def set_state(self, state: object) -> None:
        raise reseeding("set_state()")


def _count(size: Any) -> int:
    """The number of elements; 0 for a size that is none, so that the dry run objects to it."""
    try:
        return int(math.prod(map(index, size)) if hasattr(size, "__iter__") else index(size))
    except TypeError:
        return 0


def _is_double(dtype: Any) -> bool:
    import numpy as np

    return dtype is float or np.dtype(dtype) == np.float64


def _is_interval(drawn: Any) -> bool:
    """The solver's uniform numbers are intervals, which must stay so to be compared exactly."""
    return type(drawn) not in (int, float)
