"""The exact engine agrees with the path enumerator on models aimed at its shortcuts."""

import sys
from dataclasses import dataclass, field
from functools import cache
from unittest import mock

import pytest

from oddsmith.solver import recording
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.shortcuts.catalog import CONDITIONS, Shortcuts
from tests.solver.generated.verdict import WAYS, Expected, judge, quietly
from tests.solver.oracle import every_path
from tests.solver.oracle_numpy import NumpyReplay
from tests.solver.traps import TRAPS

# The engine may refuse these in these ways, with a file and a line, but may not get them wrong.
REFUSABLE = {
    "a_local_cache_draws_once": WAYS,
    "a_long_decimal_is_near_a_shorter_fraction": ["fractions"],
    "a_numpy_uniform_has_numpys_attributes": WAYS,
    "a_numpy_uniform_is_compared_with_a_list": WAYS,
    "a_numpy_uniform_is_unequal_to_each_of_a_list": WAYS,
    "a_tiny_chance_of_ending": ["fractions"],
    "a_uniform_is_a_float": WAYS,
    "a_uniform_underflows": WAYS,
    "an_array_of_uniforms_is_changed": WAYS,
    "an_infinity_among_uniforms_is_made_whole": WAYS,
}
# This has too many paths to list.
KNOWN = {"a_tiny_chance_of_ending": {"ended": 1}}
# Python raises in some game of each of these, and so must the engine. No other trap may raise.
RAISES = {
    "a_card_cannot_be_called": "TypeError",
    "a_card_has_no_place_in_a_format": "TypeError",
    "a_card_is_not_added_backwards_to_its_like": "TypeError",
    "a_card_that_was_passed_cannot_be_copied": "TypeError",
    "a_cards_own_method_declines_a_float": "TypeError",
    "a_closure_has_no_value_for_a_variable": "NameError",
    "a_count_on_the_class_cannot_be_stored": "AttributeError",
    "a_deck_grows_while_it_is_sorted": "ValueError",
    "a_deck_has_no_method_for_copying": "AttributeError",
    "a_deck_has_only_the_methods_of_a_list": "AttributeError",
    "a_deque_is_rotated_while_iterated": "RuntimeError",
    "a_deque_is_turned_and_turned_back": "RuntimeError",
    "a_generator_advances_itself": "ValueError",
    "a_generator_cannot_be_copied": "TypeError",
    "a_generator_turns_a_stop_into_an_error": "RuntimeError",
    "a_hand_has_a_length_below_zero": "ValueError",
    "a_handler_names_a_union": "TypeError",
    "a_handler_names_what_is_no_error": "TypeError",
    "a_helper_grows_a_dict_under_a_loop": "RuntimeError",
    "a_helper_ignores_an_argument_with_no_value": "UnboundLocalError",
    "a_label_outlives_its_bins": "IndexError",
    "a_number_has_no_method_for_its_length": "AttributeError",
    "a_numpy_float_times_a_hand": "TypeError",
    "a_search_meets_an_equality_that_fails": "ZeroDivisionError",
    "a_uniform_takes_no_attribute": "AttributeError",
    "all_meets_a_field_that_is_none": "TypeError",
    "all_meets_a_zero_divisor": "ZeroDivisionError",
    "an_annotation_names_nothing": "NameError" if sys.version_info < (3, 14) else None,
    "an_array_stays_read_only": "ValueError",
    "an_attribute_has_no_slot": "AttributeError",
    "an_initialiser_returns_a_value": "TypeError",
    "an_ordered_dict_is_reordered_while_iterated": "RuntimeError",
    "any_meets_a_joker": "TypeError",
    "any_meets_a_lookup_that_gives_none": "TypeError",
    "any_meets_a_membership_that_fails": "ZeroDivisionError",
    "any_meets_a_missing_key": "KeyError",
    "any_skips_an_operand_that_fails": "TypeError",
    "index_takes_no_none": "TypeError",
    "insert_takes_no_keyword": "TypeError",
    "only_some_labels_can_be_sorted": "TypeError",
    "pop_takes_no_keyword": "TypeError",
    "printing_a_card_that_was_passed": "AttributeError",
    "printing_a_counter_compares_its_values": "ZeroDivisionError",
    "printing_a_dataclass_whose_init_sets_nothing": "AttributeError",
    "printing_a_dataclass_with_a_field_deleted": "AttributeError",
    "printing_a_dataclass_with_a_field_unset": "AttributeError",
    "printing_a_field_before_it_is_set": "AttributeError",
    "printing_a_field_that_is_a_property": "ZeroDivisionError",
    "printing_a_field_that_only_another_class_sets": "AttributeError",
    "printing_a_fraction_to_two_places": "TypeError" if sys.version_info < (3, 12) else None,
    "printing_a_global_before_it_is_set": "NameError",
    "printing_a_variable_before_it_is_bound": "NameError",
    "printing_divides_by_zero": "ZeroDivisionError",
    "printing_joins_a_subclass_of_str": "ValueError",
    "printing_looks_a_uniform_up": "IndexError",
    "printing_reads_the_text_of_a_deck": "KeyError",
    "printing_to_a_width_that_is_a_card": "ValueError",
    "printing_to_a_width_that_is_a_truth": "ValueError",
    "printing_what_a_game_left_no_text": "TypeError",
    "printing_what_a_loop_over_rolls_has_left": "TypeError",
    "printing_what_gives_no_text": "TypeError",
    "printing_what_pads_itself_by_a_card": "ValueError",
    "printing_what_takes_a_card_for_a_template": "TypeError",
    "printing_with_a_separator_that_is_no_text": "TypeError",
    "super_is_called_in_a_generator_expression": "TypeError",
    "the_least_meets_a_tie_that_cannot_be_broken": "TypeError",
    "the_smallest_few_meet_a_tie_that_cannot_be_broken": "TypeError",
}
SHORTCUTS = [name for name in TRAPS if name in CONDITIONS]


@dataclass
class Solved:
    """What came of a model in all the `WAYS`."""

    verdicts: dict = field(default_factory=dict)
    taken: set = field(default_factory=set)
    tried: set = field(default_factory=set)
    """The shortcuts that were taken, barred, or whose switch was asked for at some place."""


def expected_of(model):
    def with_numpy(rng):
        with mock.patch.dict(model.__globals__, np=NumpyReplay(rng)):
            return model()

    if model.__name__ in KNOWN:
        return Expected(KNOWN[model.__name__])
    errors = set()
    with quietly():
        odds = every_path(
            model if model.__code__.co_argcount else with_numpy, 50_000, errors=errors
        )
    return Expected(odds, errors)


def spy(owner, method):
    return mock.patch.object(owner, method, autospec=True, side_effect=getattr(owner, method))


@cache
def solve(model):
    """A pass asks for its switch once it has found code of its kind, and may then decline."""
    expected, solved = expected_of(model), Solved()
    for way in WAYS:
        with recording() as attempts, spy(Shortcuts, "allows") as allows, spy(Unit, "may") as may:
            solved.verdicts[way] = judge(model, expected, way)
        # A second attempt would bar every shortcut, and hide a first that went wrong.
        (attempt,) = attempts
        solved.taken |= {name for name, _, _ in attempt.taken}
        asked = {call.args[1] for call in allows.call_args_list + may.call_args_list}
        solved.tried |= solved.taken | attempt.off.keys() | asked
    return solved


@pytest.mark.parametrize(
    ("subject", "model"), [(subject, model) for subject in TRAPS for model in TRAPS[subject]]
)
def test_a_trap_is_reached_and_not_fallen_into(subject, model):
    assert expected_of(model).errors == {RAISES.get(model.__name__)} - {None}
    solved = solve(model)
    for way, (result, reason) in solved.verdicts.items():
        if way in REFUSABLE.get(model.__name__, ()) and result == "refused":
            assert reason.startswith(f"{subject}.py:")
        else:
            assert result == "agrees", f"{way}: {reason}"
    if subject in SHORTCUTS:
        assert subject in solved.tried


@pytest.mark.parametrize("shortcut", SHORTCUTS)
def test_a_shortcut_is_taken_in_some_model_of_its_file(shortcut):
    assert any(shortcut in solve(model).taken for model in TRAPS[shortcut])


def test_no_shortcut_counts_as_tried_in_a_model_that_has_no_place_for_it():
    def two_dice(rng):
        first = rng.randint(1, 6)
        return first + rng.randint(1, 6)

    assert solve(two_dice).tried.isdisjoint(SHORTCUTS)
