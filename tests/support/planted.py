"""Generated descriptions of hands, whose classes are known."""

import numpy as np


def planted_forms(seed, share=0.5, hands=466, forms=286, clusters=8, noise=0.1):
    """Each class has about `share` of the forms, and `noise` of all answers are wrong."""
    random = np.random.default_rng(seed)
    labels = random.integers(clusters, size=hands)
    patterns = random.random((clusters, forms)) < share
    return (patterns[labels] ^ (random.random((hands, forms)) < noise)).astype(float), labels


def noise_forms(seed, hands=466, forms=286):
    """Forms from rare to common, each independent of all the others."""
    random = np.random.default_rng(seed)
    return (random.random((hands, forms)) < random.beta(0.7, 2, forms)).astype(float)
