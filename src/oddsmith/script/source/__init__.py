"""Reads a script, and says what its syntax alone shows: its calls, loops and additions."""
