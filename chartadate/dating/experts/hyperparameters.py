"""Kernels' hyperparameters, fitted by GPy. Only training imports this module."""

import numpy as np
from GPy.core.parameterization import Param
from GPy.core.parameterization.priors import LogGaussian
from GPy.kern import RBF, Kern
from GPy.models import GPRegression
from paramz.caching import Cache_this
from paramz.transformations import Logexp
from threadpoolctl import threadpool_limits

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


class BlendedRBF(Kern):
    """`variance * exp(-weights @ distances)`, for one sample's distances (spaces, m, m)."""

    def __init__(self, distances: Floats) -> None:
        super().__init__(1, None, "blend")
        self.distances = distances.astype(float)
        self.variance = Param("variance", 1.0, Logexp())
        self.weights = Param("weights", np.full(len(distances), 1 / len(distances)), Logexp())
        self.link_parameters(self.variance, self.weights)

    @Cache_this(limit=1)
    def K(self, X: np.ndarray, X2: None = None) -> np.ndarray:  # noqa: N802, N803
        return self.variance.values * np.exp(-np.tensordot(self.weights.values, self.distances, 1))

    def update_gradients_full(self, slopes: np.ndarray, points: np.ndarray, _: None = None) -> None:
        weighted = slopes * self.K(points)
        self.variance.gradient = weighted.sum() / self.variance.values
        self.weights.gradient = -np.tensordot(self.distances, weighted, 2)


# On matrices this small, the threads of NumPy and SciPy only fight for the cores.
@threadpool_limits.wrap(1, "blas")
def fit_kernel(distances: Floats, targets: Floats, leeway: float) -> tuple[Kernel, Floats]:
    """The kernel, and the weight of each space, with the highest marginal likelihood.

    `distances` are (spaces, m, m) and `targets` (m, k). The weights' prior has this `leeway`
    around equal shares, lest a small sample choose extremes that a large collection pays for.
    """
    scales = 1 / distances.mean(axis=(1, 2)).clip(1e-3)
    kernel = BlendedRBF(distances * scales[:, None, None])
    model = GPRegression(
        np.zeros((len(targets), 1)), _standardised(targets), kernel, noise_var=0.05
    )
    kernel.weights.set_prior(LogGaussian(-np.log(len(distances)), leeway), warning=False)
    model.likelihood.variance.set_prior(LogGaussian(np.log(0.05), 0.5), warning=False)
    model.optimize(max_iters=15)
    return _kernel_of(model), scales * kernel.weights.values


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
    return _kernel_of(best), stretch.astype(np.float32)


def _kernel_of(model: GPRegression) -> Kernel:
    variance = max(float(model.kern.variance[0]), 1e-4)
    noise = max(float(model.likelihood.variance[0]), _LEAST_NOISE * variance)
    return Kernel(variance, noise)


def _standardised(targets: Floats) -> np.ndarray:
    centred = targets - targets.mean(axis=0, dtype=float)
    return centred / (centred.std() or 1)
