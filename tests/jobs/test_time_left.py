"""The time left is honest or absent."""

import pytest

from codetray.indexing.time_left import TimeLeft
from codetray.ui.wording import progress
from tests.ui.driver import a_job


def after(seconds, done_each_second, computed_each_second, total):
    estimate = TimeLeft()
    estimate.note(1, 0, 0, total)
    for second in range(1, seconds + 1):  # The model takes 9 s to load.
        estimate.note(10 + second, second * done_each_second, second * computed_each_second, total)
    return estimate


def test_steady_work_gives_its_true_time():
    assert after(10, 100, 100, 5000).at(20) == 40


def test_a_stall_withdraws_it():
    assert after(10, 100, 100, 1200).at(20) == 2
    assert after(10, 100, 100, 1200).at(30) is None


def test_a_run_of_stored_vectors_gives_none():
    assert after(3, 10_000, 20, 50_000).at(13) is None


def test_a_glance_at_long_work_gives_none():
    assert after(3, 100, 100, 100_000).at(13) is None
    assert after(20, 100, 100, 100_000).at(30) == 980


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (None, "0%"),
        (2, "0% · under a minute left"),
        (50, "0% · about 1 min left"),
        (425, "0% · about 7 min left"),
    ],
)
def test_the_window_claims_no_seconds(seconds, text):
    assert progress(a_job(estimated_time_remaining_seconds=seconds)) == text
