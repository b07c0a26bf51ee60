"""The bounds within which both engines take the arithmetic of floats to be that of real numbers."""

FARTHEST = 2**24
"""How many times its own width a uniform number may be shifted from 0."""
WIDEST = 2**500
"""How far a uniform number may be stretched or shrunk, well short of overflow and underflow."""
LARGEST_TERM = 2**32
"""Of a sum that is taken in another order. Beside this a millionth is still felt."""
