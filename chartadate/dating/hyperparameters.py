"""Kernels' hyperparameters, fitted by GPy. Only training imports this module."""

import numpy as np
from GPy.core.parameterization.priors import LogGaussian
from GPy.kern import RBF
from GPy.models import GPRegression

from chartadate.dating.solver import Kernel
from chartadate.dating.timeline import Floats

# Below this share of the kernel's variance, single precision could not invert the covariance.
_LEAST_NOISE = 0.005
_RESTARTS = 3
_ARD_STEPS = 25


def fit_kernel(distances: Floats, targets: Floats) -> Kernel:
    """An RBF kernel for a sample's distances (m, m), whose mean is about one, and targets (m, k).

    Priors keep a small sample from choosing extremes that a large collection would pay for.
    """
    model = GPRegression(
        _coordinates(distances), _standardised(targets), RBF(len(distances)), noise_var=0.05
    )
    model.kern.lengthscale.set_prior(LogGaussian(0, 0.1), warning=False)
    model.likelihood.variance.set_prior(LogGaussian(np.log(0.05), 0.5), warning=False)
    model.optimize(max_iters=15)
    return _kernel_of(model, float(model.kern.lengthscale[0]) ** 2)


def fit_ard_kernel(vectors: Floats, years: Floats, seed: int) -> tuple[Kernel, Floats]:
    """The paper's equation 5, best of several random starts: a kernel for the standardised year,
    and how far it stretches each dimension."""
    random = np.random.default_rng(seed)
    scale = float(np.sqrt(vectors.var(axis=0).sum())) or 1.0
    points, targets = (vectors.astype(float) - vectors.mean(axis=0)) / scale, _standardised(years)
    models = []
    for _ in range(_RESTARTS):
        lengths = random.lognormal(0.5, 0.5) * random.lognormal(0, 0.1, points.shape[1])
        kernel = RBF(points.shape[1], lengthscale=lengths, ARD=True)
        model = GPRegression(points, targets[:, None], kernel, noise_var=random.uniform(0.05, 0.3))
        model.optimize(max_iters=_ARD_STEPS)
        models.append(model)
    best = max(models, key=lambda model: model.log_likelihood())
    stretch = 1 / (scale * np.maximum(best.kern.lengthscale.values, 1e-3))
    return _kernel_of(best, 1.0), stretch.astype(np.float32)


def _kernel_of(model: GPRegression, reach: float) -> Kernel:
    variance = max(float(model.kern.variance[0]), 1e-4)
    noise = max(float(model.likelihood.variance[0]), _LEAST_NOISE * variance)
    return Kernel(variance, reach, noise)


def _coordinates(distances: Floats) -> np.ndarray:
    """Points that lie at these distances from each other (classical scaling)."""
    centred = distances - distances.mean(axis=0, dtype=float)
    values, vectors = np.linalg.eigh(centred.mean(axis=1, keepdims=True) - centred)
    return vectors * np.sqrt(values.clip(0))


def _standardised(targets: Floats) -> np.ndarray:
    centred = targets - targets.mean(axis=0, dtype=float)
    return centred / (centred.std() or 1)
