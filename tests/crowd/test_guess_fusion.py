import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.crowd.guesses import Guess, crowd_curve, fuse_guesses
from chartadate.crowd.reliability import Skill, Trial, error_density, held_out_skills, learn_skill
from chartadate.dates.distribution import YearDistribution
from chartadate.dates.ranges import YearRange

YEARS = np.arange(1100, 1601)
EXPERT = Skill(spread=10, overconfidence=0.4, wild_share=0.01, count=200)


def bell(year, spread):
    return YearDistribution.from_log(1100, -0.5 * ((YEARS - year) / spread) ** 2)


def about(year, margin=50):
    return YearRange(round(year) - margin, round(year) + margin)


def trials(errors):
    return [Trial(about(1350 + error), YearRange(1350, 1350)) for error in errors]


def width(distribution):
    low, high = distribution.interval(0.5).ends
    return high - low


def test_the_error_density_has_the_spread_that_it_is_given():
    errors = np.arange(-20000, 20001)
    density = error_density(errors, 30.0)
    assert density.sum() == pytest.approx(1, abs=1e-4)
    assert np.sqrt(density @ errors**2) == pytest.approx(30, rel=1e-3)


def test_bias_and_spread_are_learned_despite_a_wild_guess():
    skill = learn_skill(trials([*np.random.default_rng(0).normal(40, 25, 200), 5000]))
    assert skill.bias == pytest.approx(40, abs=6)
    assert skill.spread == pytest.approx(25, abs=6)
    assert skill.wild_share < 0.05
    assert skill.count == 201


def test_few_guesses_move_a_skill_little():
    assert learn_skill([]) == Skill()
    assert 0 < learn_skill(trials([60])).bias < 25
    assert learn_skill([Trial(YearRange(None, 1400), YearRange(1350, 1350))]) == Skill()


def test_a_held_out_skill_knows_nothing_of_its_own_charter():
    own = trials([10, -30, 55, 200])
    for at, skill in enumerate(held_out_skills(own)):
        assert vars(skill) == pytest.approx(vars(learn_skill(own[:at] + own[at + 1 :])), rel=1e-4)


def test_a_known_bias_is_corrected_and_skill_is_weight():
    assert crowd_curve([Guess(about(1400), Skill(bias=40))]).median == pytest.approx(1360, abs=3)
    careless = learn_skill(trials(np.random.default_rng(0).uniform(-250, 250, 40)))
    guesses = [Guess(about(1300), EXPERT), Guess(about(1450), careless)]
    assert fuse_guesses(bell(1375, 100), guesses).median == pytest.approx(1300, abs=8)


@pytest.mark.parametrize("year", [300, 1150, 1550, 2000])
@pytest.mark.parametrize("count", [1, 50])
def test_absurd_guesses_cannot_wipe_out_the_experts(year, count):
    fused = fuse_guesses(bell(1350, 15), [Guess(about(year, 0), EXPERT)] * count)
    assert fused.median == pytest.approx(1350, abs=1)


def test_many_alike_are_not_many_witnesses():
    ten, hundred = (crowd_curve([Guess(about(1350))] * count) for count in (10, 100))
    assert width(hundred) > 0.8 * width(ten) > 20
    # Ten independent witnesses would pull this estimate more than halfway, to about 1385.
    assert fuse_guesses(bell(1350, 15), [Guess(about(1410))] * 10).median < 1372


def test_a_guess_chooses_between_two_peaks():
    two_peaks = YearDistribution.from_weights(1100, bell(1250, 5).mass + bell(1450, 5).mass)
    for years in (about(1470), YearRange(1400, None)):
        assert fuse_guesses(two_peaks, [Guess(years)]).probability(about(1450)) > 0.85


def test_the_papers_recipe_cuts_with_a_top_hat_or_else_a_gaussian():
    flat = YearDistribution.from_weights(1100, np.ones(len(YEARS)))
    cut = fuse_guesses(flat, [Guess(about(1350))], "paper")
    assert cut.mass[cut.inside(about(1350))] == pytest.approx(1 / 101)
    apart = fuse_guesses(flat, [Guess(about(1300, 20)), Guess(about(1400, 20))], "paper")
    assert apart.mass == pytest.approx(bell(1350, 20 / np.sqrt(2)).mass)


def test_either_side_may_be_missing():
    posterior = bell(1350, 15)
    assert fuse_guesses(posterior, []) is posterior
    assert fuse_guesses(None, []) is None
    assert fuse_guesses(None, [Guess(about(1400))]).median == 1400


@given(
    st.lists(st.builds(about, st.integers(300, 2100), st.integers(0, 300)), min_size=1),
    st.sampled_from(["default", "paper"]),
)
def test_any_guesses_give_a_distribution(ranges, recipe):
    fused = fuse_guesses(bell(1350, 2), [Guess(years) for years in ranges], recipe)
    assert fused.mass.min() >= 0
    assert fused.mass.sum() == pytest.approx(1)
