"""Algorithm 3: a gene is selected when its SHAP values are large, and follow its expression."""

from dataclasses import dataclass

import numpy as np

from genesieve.records import Array


@dataclass(frozen=True)
class Impact:
    correlations: Array  # genes x outputs, of expression with SHAP value: how a gene acts
    intensities: Array  # genes x outputs, eq. 2: how much. They sum to 1

    @classmethod
    def of(cls, z: Array, shap: Array) -> "Impact":
        """`z` is samples x genes, and `shap` samples x genes x outputs."""
        x, phi = z[:, :, None].astype(float), shap.astype(float)
        intensities = (np.abs(x) * phi**2).sum(0)
        x, phi = x - x.mean(0), phi - phi.mean(0)
        correlations = (x * phi).sum(0) / np.sqrt((x**2).sum(0) * (phi**2).sum(0) + 1e-300)
        return cls(correlations, intensities / (intensities.sum() or 1))

    @property
    def intensity(self) -> Array:
        intensity: Array = self.intensities.sum(1)
        return intensity

    @property
    def correlation(self) -> Array:
        """Toward the output on which each gene acts most."""
        return np.take_along_axis(self.correlations, self.intensities.argmax(1)[:, None], 1)[:, 0]

    def passes(self, beta: float, floor: float = 1.0) -> Array:
        """`floor` is the intensity to exceed, in mean intensities."""
        passes: Array = (np.abs(self.correlation) > beta) & (self.intensity > floor * self.intensity.mean())
        return passes

    def select(self, beta: float, floor: float) -> Array:
        """The genes that pass, most intense first; if none does, the most intense, so the loop moves on."""
        order = np.argsort(-self.intensity, kind="stable")
        passing: Array = order[self.passes(beta, floor)[order]]
        return passing if len(passing) else order[:1]
