"""Where one period's dated texts are bad copies, the experts take any bad copy for that period's.

The same pull shows on copies damaged on purpose, so it can be measured there and taken out.
"""

from dataclasses import dataclass, field

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.dating.experts.shard import Outputs


@dataclass(frozen=True, eq=False)
class CopyBias:
    usual: float = 0  # the dated texts' mean share of unknown n-grams
    slopes: dict[str, Floats] = field(default_factory=dict)  # of each output, by that share

    @classmethod
    def fit(cls, dated: Outputs, copied: Indices, copies: Outputs) -> "CopyBias":
        """`copies` are the outputs of damaged copies of the rows `copied` of `dated`."""
        whole = copies["amount"] > 0.8 * dated["amount"][copied]
        originals, copies = dated[copied[whole]], copies[whole]
        damage = _unknown(copies) - _unknown(originals)
        linear = [n for n in dated.dtype.names or () if n.startswith(("curves", "means", "usage"))]
        slopes = {
            name: np.tensordot(damage / (damage @ damage + 0.01), copies[name] - originals[name], 1)
            for name in linear
        }
        return cls(float(_unknown(dated).mean()), slopes)

    def removed(self, outputs: Outputs) -> Outputs:
        corrected = outputs.copy()
        for name, slope in self.slopes.items():
            corrected[name] -= np.multiply.outer(_unknown(outputs) - self.usual, slope)
        return corrected


def _unknown(outputs: Outputs) -> Floats:
    return 1 / (1 + np.exp(outputs["familiarity"]))
