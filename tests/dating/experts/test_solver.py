import numpy as np
import pytest
from GPy.kern import RBF
from GPy.models import GPRegression

from chartadate.dating.experts.hyperparameters import (
    BlendedRBF,
    QuickRBF,
    fit_ard_kernel,
    fit_kernel,
)
from chartadate.dating.experts.solver import Kernel, PackedMatrix, Solver
from chartadate.dating.experts.spaces import VectorSpace

random = np.random.default_rng(0)
POINTS, QUERIES = random.standard_normal((2, 60, 4), np.float32)
TARGETS = random.standard_normal((60, 3))
LENGTHS = np.array([0.8, 1.5, 3, 10], np.float32)
KERNEL = Kernel(variance=1.7, noise=0.05)
SPACE = VectorSpace.of(POINTS, 1 / LENGTHS)


def solver():
    return Solver.fit(KERNEL, SPACE.distances(POINTS, None), np.zeros(60, np.float32))


def by_gpy(kept, queries):
    kernel = RBF(4, KERNEL.variance, LENGTHS.astype(float), ARD=True)
    model = GPRegression(POINTS[kept].astype(float), TARGETS[kept], kernel, noise_var=KERNEL.noise)
    means, variances = model.predict(queries.astype(float))
    return means, variances[:, 0]


@pytest.mark.parametrize("group", [[], [4], [4, 17, 30]])
def test_predictions_equal_gpys_without_the_held_out(group):
    hidden = np.isin(range(60), group)
    weights, variances = solver().weights(SPACE.distances(QUERIES, None), np.tile(hidden, (60, 1)))
    means, expected = by_gpy(~hidden, QUERIES)
    assert weights @ TARGETS == pytest.approx(means, abs=1e-3)
    assert variances == pytest.approx(expected, abs=1e-3)
    coefficients = solver().coefficients(TARGETS[:, 0].astype(np.float32), hidden)
    assert KERNEL(SPACE.distances(QUERIES, None)) @ coefficients == pytest.approx(
        means[:, 0], abs=1e-3
    )


def test_closed_form_holding_out_equals_training_again():
    groups = np.arange(60) % 25
    weights, variances = solver().leave_out_weights(np.arange(60), groups[:, None] == groups)
    for group in (0, 24):
        own = groups == group
        means, expected = by_gpy(~own, POINTS[own])
        assert weights[own] @ TARGETS == pytest.approx(means, abs=1e-3)
        assert variances[own] == pytest.approx(expected, abs=1e-3)


def test_a_packed_matrix_acts_as_the_whole_one():
    matrix = random.standard_normal((600, 600), np.float32)
    matrix += matrix.T
    packed, vectors = PackedMatrix.of(matrix), random.standard_normal((3, 600), np.float32)
    rows = np.array([0, 255, 256, 599, 300])
    assert np.allclose(packed[rows], matrix[rows], atol=2e-4)
    assert np.allclose(packed.times(vectors), vectors @ matrix, atol=1e-2)


@pytest.mark.parametrize("lengths", [LENGTHS.astype(float), np.array([1.5])])
def test_the_quick_kernel_has_gpys_likelihood_and_gradients(lengths):
    quick, plain = (
        GPRegression(POINTS.astype(float), TARGETS, kind(4, 1.7, lengths, ARD=len(lengths) > 1))
        for kind in (QuickRBF, RBF)
    )
    for model in (quick, plain):
        model.optimize(max_iters=3)
    assert quick.log_likelihood() == pytest.approx(plain.log_likelihood())
    assert quick.gradient == pytest.approx(plain.gradient, rel=1e-4, abs=1e-6)


def test_relevance_determination_finds_the_dimension_that_tells_the_year():
    points = np.random.default_rng(1).standard_normal((300, 4), np.float32)
    many, few = (fit_ard_kernel(p, 30 * np.sin(p[:, 2]), seed=0)[1] for p in (points, points[:40]))
    assert many[2] > 2 * np.delete(many, 2).max()
    # A few charters do not move the lengthscales far.
    assert few.max() < 1.3 * few.min()


def test_noisier_targets_get_a_noisier_kernel():
    distances = VectorSpace.of(POINTS / 2).distances(POINTS / 2, None)
    noisy, smooth = (fit_kernel(distances[None], y, 0.2)[0] for y in (TARGETS, POINTS))
    assert noisy.noise > 5 * smooth.noise


def test_the_blend_weighs_the_space_that_tells_the_targets_and_has_exact_gradients():
    halves = [POINTS[:, :2], POINTS[:, 2:]]
    distances = np.array([VectorSpace.of(half).distances(half, None) for half in halves])
    useless, telling = fit_kernel(distances, np.sin(2 * halves[1]), 1)[1]
    assert telling > 10 * useless
    assert GPRegression(np.zeros((60, 1)), TARGETS, BlendedRBF(distances)).checkgrad()
