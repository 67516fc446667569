"""Kernels' hyperparameters, fitted by GPy. Only training imports this module."""

import numpy as np
from GPy.core.parameterization.priors import LogGaussian
from GPy.kern import RBF
from GPy.models import GPRegression
from paramz.caching import Cache_this

from chartadate.arrays import Floats
from chartadate.dating.experts.solver import Kernel

# Below this share of the kernel's variance, single precision could not invert the covariance.
_LEAST_NOISE = 0.005
_SHORTEST = 1e-3
_USUAL_NOISE = 0.1
_CHARTERS_FOR_LEEWAY = 500
_RESTARTS = 3
# Further steps raise the likelihood, but only by overfitting the lengthscales.
_ARD_STEPS = 8


class QuickRBF(RBF):
    """GPy's kernel, with the training covariance and its gradients as matrix products.
    With a thousand lengthscales a step takes a twentieth of the time."""

    @Cache_this(limit=1)
    def K(self, X: np.ndarray, X2: np.ndarray | None = None) -> np.ndarray:  # noqa: N802, N803
        if X2 is not None:
            return super().K(X, X2)
        scaled = np.asarray(X) / self.lengthscale.values.clip(_SHORTEST)
        products = scaled @ scaled.T
        halves = products.diagonal() / 2
        return self.variance.values * np.exp((products - halves - halves[:, None]).clip(-50, 0))

    def update_gradients_full(self, slopes: np.ndarray, points: np.ndarray, _: None = None) -> None:
        weighted, points = slopes * self.K(points), np.asarray(points)
        squares = 2 * (
            weighted.sum(axis=0) @ points**2 - (points * (weighted @ points)).sum(axis=0)
        )
        self.variance.gradient = weighted.sum() / self.variance.values
        self.lengthscale.gradient = (
            squares if self.ARD else squares.sum()
        ) / self.lengthscale.values.clip(_SHORTEST) ** 3


def fit_kernel(distances: Floats, targets: Floats) -> Kernel:
    """An RBF kernel for a sample's distances (m, m), whose mean is about one, and targets (m, k).

    Priors keep a small sample from choosing extremes that a large collection would pay for.
    """
    model = GPRegression(
        _coordinates(distances), _standardised(targets), QuickRBF(len(distances)), noise_var=0.05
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
    # A few dozen charters cannot settle hundreds of lengthscales, so priors hold them back.
    leeway = min(len(points) / _CHARTERS_FOR_LEEWAY, 0.5)
    models = []
    for _ in range(_RESTARTS):
        lengths = random.lognormal(0, leeway, points.shape[1])
        kernel = QuickRBF(points.shape[1], lengthscale=lengths, ARD=True)
        model = GPRegression(points, targets[:, None], kernel, noise_var=_USUAL_NOISE)
        for parameter, usual in [
            (model.kern.lengthscale, 1),
            (model.kern.variance, 1),
            (model.likelihood.variance, _USUAL_NOISE),
        ]:
            parameter.set_prior(LogGaussian(np.log(usual), leeway), warning=False)
        model.optimize(max_iters=_ARD_STEPS)
        models.append(model)
    best = min(models, key=lambda model: model.objective_function())
    stretch = 1 / (scale * best.kern.lengthscale.values.clip(_SHORTEST))
    return _kernel_of(best, 1.0), stretch.astype(np.float32)


def _kernel_of(model: GPRegression, squared_length_scale: float) -> Kernel:
    variance = max(float(model.kern.variance[0]), 1e-4)
    noise = max(float(model.likelihood.variance[0]), _LEAST_NOISE * variance)
    return Kernel(variance, squared_length_scale, noise)


def _coordinates(distances: Floats) -> np.ndarray:
    """Points that lie at these distances from each other (classical scaling)."""
    centred = distances - distances.mean(axis=0, dtype=float)
    values, vectors = np.linalg.eigh(centred.mean(axis=1, keepdims=True) - centred)
    return vectors * np.sqrt(values.clip(0))


def _standardised(targets: Floats) -> np.ndarray:
    centred = targets - targets.mean(axis=0, dtype=float)
    return centred / (centred.std() or 1)
