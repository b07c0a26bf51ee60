"""The loops over a graph's arrays. They run as Python on lists, or compiled on NumPy's vectors.

components    cuts the graph into strongly connected components, and puts the last ones first
elimination   solves one component under fixed choices, backwards for values, forwards for visits
staying       who can keep the game in a component for ever, and who can be sure to leave it
improvement   finds the best choices, a component at a time

The same source works in fractions, so it takes its 0 and 1 from the `Game`.
"""
