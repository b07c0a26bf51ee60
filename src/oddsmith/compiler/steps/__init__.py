"""Compiles a model as a step: a function from a game that has stopped to where it next stops.

The model goes through the same builders as for sampling, which mark each draw and each loop's head
as a cut. All else is done afterwards to the text of the one LLVM function that they have written:

    listing      takes the text apart into blocks of lines
    narrowing    has each draw report how many of its values would do just the same
    additions    finds the variables that are only added to
    stopping     finds what is live at each cut, and saves and restores it there
    program      writes the code round the model, and runs the passes above

So helpers, methods, generators and comprehensions need no care of their own: they are inlined by
then, and a value half way through an expression is one more live register.
"""

from oddsmith.compiler.steps.program import Step, compile_step

__all__ = ["Step", "compile_step"]
