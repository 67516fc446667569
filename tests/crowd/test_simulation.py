"""Simulated volunteers, on real texts and the real model's held-out posteriors."""

import pytest

from benchmarks import crowd_simulation as simulation


@pytest.fixture(scope="module")
def charters(shared_data):
    return simulation.read_charters(shared_data / "norway" / "torn.csv", rows=400)


def test_three_faulty_transcriptions_make_a_good_one(charters):
    alone, together = simulation.word_error_rates([text for text, _ in charters[:100]], seed=0)
    assert alone == pytest.approx(0.1, abs=0.01)
    assert together <= 0.03


def test_honest_guesses_help_and_random_ones_do_not_undo_it(charters):
    cases = simulation.held_out_cases(charters)
    without, _ = simulation.dating_errors(cases, simulation.Crowd(0), seed=0)
    for crowd in (
        simulation.Crowd(1),
        simulation.Crowd(3, random_share=0.2),
        simulation.Crowd(3, random_share=0.2, known=False),
    ):
        assert simulation.dating_errors(cases, crowd, seed=0)[0] < without
