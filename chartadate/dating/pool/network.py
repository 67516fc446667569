"""The weights that turn features into a log-probability for each year, and how they are learned.

The first head pools every feature, linearly and through one small hidden layer. Each further head
is linear in one expert's features. Covariates sharpen or flatten each head.
"""

from dataclasses import dataclass

import numpy as np

from chartadate.arrays import Floats, Mask
from chartadate.vectors import softmax

_HIDDEN = 24
_BATCH = 96
_STEPS = 14  # times the root of the number of samples
_RATE = 0.02
_PENALTY = 3.0
_SMALL = 800  # groups; below this the penalty rises more steeply


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Held-out features at sampled years, of which the first `inside` lie within the known date."""

    features: Floats  # (charters, years, features)
    covariates: Floats  # (charters, covariates), the last being 1
    log_widths: Floats  # (charters, years): how many years each sample stands for
    inside: int


@dataclass(frozen=True, eq=False)
class Network:
    linear: Floats  # (heads, features)
    gates: Floats  # (heads, covariates)
    hidden: Floats  # (hidden, features)
    thresholds: Floats  # (hidden, covariates)
    output: Floats  # (hidden,)

    def scores(self, features: Floats, covariates: Floats) -> Floats:
        """Features (features, charters, years) to log-probabilities (heads, charters, years)."""
        return self._forward(features.reshape(len(features), -1), covariates)[0]

    def _forward(self, features: Floats, covariates: Floats) -> tuple[Floats, Floats, Floats]:
        count = len(covariates)
        hidden = (self.hidden @ features).reshape(len(self.hidden), count, -1)
        hidden += (self.thresholds @ covariates.T)[:, :, None]
        hidden = np.maximum(hidden, 0, out=hidden).reshape(len(hidden), -1)
        scores = self.linear @ features
        scores[0] += self.output @ hidden
        sharpness = np.exp(self.gates @ covariates.T)[:, :, None]
        return scores.reshape(len(scores), count, -1) * sharpness, hidden, sharpness

    def gradients(self, samples: TrainingSet, rows: np.ndarray) -> list[Floats]:
        """Of the mean negative log-probability of the known dates, summed over the heads.

        By hand, since autograd takes a sixth longer, and JAX or PyTorch a gigabyte.
        """
        features = samples.features[rows].reshape(-1, samples.features.shape[2])
        covariates = samples.covariates[rows]
        scores, hidden, sharpness = self._forward(features.T, covariates)
        log_mass = scores + samples.log_widths[rows]
        errors = softmax(log_mass)
        errors[:, :, : samples.inside] -= softmax(log_mass[:, :, : samples.inside])
        errors[np.abs(errors) < 1e-9] = 0  # subnormal numbers are slow
        errors /= len(rows)
        by_score = (errors * sharpness).reshape(len(errors), -1)
        by_hidden = (hidden > 0) * by_score[0]
        by_charter = by_hidden.reshape(len(hidden), len(rows), -1).sum(axis=2)
        return [
            by_score @ features,
            np.vecdot(errors, scores) @ covariates,
            self.output[:, None] * (by_hidden @ features),
            self.output[:, None] * (by_charter @ covariates),
            hidden @ by_score[0],
        ]


def fit_network(
    samples: TrainingSet, rows: np.ndarray, sees: Mask, groups: int, seed: int
) -> Network:
    """Maximise the penalised likelihood of some rows' dates, by Adam.

    `sees` (heads, features) says which features each head may weigh.
    The penalty fades with the number of independent `groups`, so small collections stay simple.
    """
    random = np.random.default_rng(seed)
    heads, feature_count = sees.shape
    covariate_count = samples.covariates.shape[1]
    weights = [
        np.zeros((heads, feature_count), np.float32),
        np.zeros((heads, covariate_count), np.float32),
        random.standard_normal((_HIDDEN, feature_count), np.float32) / feature_count**0.5,
        np.zeros((_HIDDEN, covariate_count), np.float32),
        np.zeros(_HIDDEN, np.float32),
    ]
    network = Network(*weights)
    strictness = _PENALTY / groups * (1 + _SMALL / groups)
    means = [np.zeros_like(weight) for weight in weights]
    squares = [np.zeros_like(weight) for weight in weights]
    steps = int(np.clip(_STEPS * len(rows) ** 0.5, 200, 1500))
    for step in range(1, steps + 1):
        gradients = network.gradients(samples, random.choice(rows, _BATCH))
        gradients[0] *= sees
        rate = _RATE * min(1, 1.5 * (1 - step / steps)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            gradient += strictness * weight
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= rate * mean / (np.sqrt(square) + 1e-7)
            weight[np.abs(weight) < 1e-9] = 0
    return network
