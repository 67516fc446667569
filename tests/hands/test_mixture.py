import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import softmax
from sklearn.metrics import adjusted_rand_score

from chartadate.hands import mixture
from chartadate.hands.attributes import Continuous, YesNo
from chartadate.hands.clustering import script_axes
from chartadate.hands.mixture import fit_mixture
from tests.support.planted import noise_forms, planted_forms


def blobs(seed, hands, clusters, features=12, gap=3.0):
    random = np.random.default_rng(seed)
    labels = np.arange(hands) % clusters
    centres = random.normal(0, gap, (clusters, features))
    return centres[labels] + random.normal(size=(hands, features)), labels


@pytest.mark.parametrize("share", [0.5, 0.13, 0.03])
def test_the_papers_sizes_give_the_planted_classes(share):
    values, labels = planted_forms(1, share)
    assert adjusted_rand_score(labels, fit_mixture([YesNo(values)]).labels) >= 0.9


def test_noise_is_one_class():
    assert fit_mixture([YesNo(noise_forms(2))]).count == 1
    for hands in (1, 2, 3, 10, 40, 200):
        values = np.random.default_rng(hands).normal(size=(hands, 100)) / np.arange(1, 101)
        assert fit_mixture([Continuous(script_axes([(values, 1)]))]).count == 1


def test_missing_values_do_not_make_classes():
    values, labels = planted_forms(3, hands=160, forms=120, clusters=4)
    values[:80, :60] = np.nan
    assert adjusted_rand_score(labels, fit_mixture([YesNo(values)]).labels) == 1


def test_each_kind_of_feature_adds_its_own_division():
    measured, by_script = blobs(4, 120, 2)
    forms, by_forms = planted_forms(4, hands=120, forms=40, clusters=2)
    both = fit_mixture([Continuous(measured), YesNo(forms)])
    assert adjusted_rand_score(2 * by_script + by_forms, both.labels) == 1
    without_script = fit_mixture([Continuous(measured, np.zeros(12)), YesNo(forms)])
    assert adjusted_rand_score(by_forms, without_script.labels) == 1


def test_the_features_that_drive_a_class_come_first():
    values = noise_forms(5, hands=150, forms=80)
    values[:, 10:18] = (np.arange(150) < 40)[:, None]
    found = fit_mixture([YesNo(values)])
    assert found.labels.tolist() == [1] * 40 + [0] * 110
    assert set(np.argsort(-found.influence[0][1])[:8]) == set(range(10, 18))


def test_a_hand_with_nothing_known_belongs_to_each_class_by_its_size():
    values, labels = planted_forms(6, hands=100, forms=60, clusters=2)
    values[0] = np.nan
    sizes = np.sort(np.bincount(labels[1:]))[::-1]
    np.testing.assert_allclose(fit_mixture([YesNo(values)]).memberships[0], sizes / 99, rtol=1e-4)


def test_hands_outside_the_trees_sample_find_their_classes(monkeypatch):
    monkeypatch.setattr(mixture, "TREE_HANDS", 60)
    values, labels = blobs(7, 400, 6)
    assert adjusted_rand_score(labels, fit_mixture([Continuous(values)]).labels) == 1


def test_prediction_agrees_with_the_evidence(monkeypatch):
    """With the contrast fixed, moving a hand changes the evidence by its predictive odds."""
    monkeypatch.setattr(YesNo, "CONTRASTS", (0.5,))
    values, labels = planted_forms(8, hands=12, forms=5, clusters=3, noise=0.3)
    forms = YesNo(values)
    evidence = [forms.fit(np.array([moved, *labels[1:]])).evidence for moved in range(4)]
    predicted = forms.log_likelihood(forms.fit(labels), labels)[0]
    np.testing.assert_allclose(softmax(predicted), softmax(evidence), rtol=1e-4)


@settings(max_examples=40)
@given(
    arrays(
        float,
        st.tuples(st.integers(1, 7), st.integers(0, 4)),
        elements=st.sampled_from([0, 1, np.nan]),
    )
)
def test_any_small_table_gives_proper_memberships(values):
    found = fit_mixture([YesNo(values), Continuous(values)])
    np.testing.assert_allclose(found.memberships.sum(1), 1, rtol=1e-5)
    assert set(found.labels) == set(range(found.count))
