"""Small models, each aimed at a step that an exact engine might take without a proof.

A file that has the name of a shortcut holds the traps for it, and at least one model in which it is
taken. The other files are aimed at the engine itself. A trap is a function that takes `rng` alone,
or takes nothing and draws from `np.random`.
"""

import inspect

from tests.solver.traps import (
    aliases,
    attributes,
    card_classes,
    classes,
    errors,
    face_down,
    folds,
    generators,
    hooks,
    iterators,
    labels,
    lowering,
    order,
    partial_reads,
    prints,
    repeats,
    scopes,
    sets,
    shared,
    stand_ins,
    states,
    suffixes,
    tallies,
    ties,
    trays,
    uniform,
    unread,
)

FILES = (
    aliases,
    attributes,
    card_classes,
    classes,
    errors,
    face_down,
    folds,
    generators,
    hooks,
    iterators,
    labels,
    lowering,
    order,
    partial_reads,
    prints,
    repeats,
    scopes,
    sets,
    shared,
    stand_ins,
    states,
    suffixes,
    tallies,
    ties,
    trays,
    uniform,
    unread,
)
_PARTS_OF_MODELS = {"flip", "raise_again"}

TRAPS = {
    file.__name__.rpartition(".")[2]: [
        model
        for name, model in vars(file).items()
        if inspect.isfunction(model)
        and model.__module__ == file.__name__
        and name not in _PARTS_OF_MODELS
        and not name.startswith("_")
        and list(inspect.signature(model).parameters) in (["rng"], [])
    ]
    for file in FILES
}
