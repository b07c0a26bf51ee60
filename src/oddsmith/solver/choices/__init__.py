"""Explores a game with choices into a graph, and keeps it: values are then pulled back over it.

exploring    starts again until every guess stands, and falls back to `histories`
frames       runs the functions that decide, a cut at a time, with their callers in the state
pausing      the engine that stops at a decision, or at a call that leads to one
histories    the tree of all the paths through a game that cannot be frozen
nodes        collects the nodes and edges in arrays
"""
