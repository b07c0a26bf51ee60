"""Functions for which the compiler writes instructions itself, in place of reading Python source.

They are a few built-ins and the stubs of `library.intrinsics`. Each is registered with `@lowers`.
"""

from oddsmith.compiler.primitives import arithmetic, decisions, exploring, objects, sequences  # noqa: F401
