"""Makes one round of a trial loop into a model, and reads its tallies off the result."""
