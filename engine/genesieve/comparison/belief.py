"""Tong's deep belief network: two stacked restricted Boltzmann machines of 200 units.

Expression is real-valued, so the first machine has Gaussian visible units. Such a machine is the same
in any orthonormal coordinates, so it trains in the samples' own, however many genes there are.
"""

import torch
from torch import Tensor

from genesieve.comparison.training import batch, principal_axes, until_level
from genesieve.jobs import Progress, unwatched

UNITS = 200
RATE = 3e-3
DECAY = 1e-2  # without it the error creeps down for ever, as units learn single samples
NOISE = 0.5  # of the Gaussian units, against the samples' mean spread along an axis
EPOCHS = 20  # between looks at the error, which falls slowly and with pauses


class Machine:
    """A restricted Boltzmann machine, trained by one-step contrastive divergence as it is made."""

    def __init__(
        self, visible: Tensor, gaussian: bool, generator: torch.Generator, progress: Progress
    ) -> None:
        self.gaussian = gaussian
        self.weight = visible.new_empty(visible.shape[1], UNITS).normal_(std=0.01, generator=generator)
        self.hidden_bias = visible.new_zeros(UNITS)
        self.visible_bias = visible.mean(0) if gaussian else visible.mean(0).logit(1e-3)
        optimizer = torch.optim.Adam([self.weight, self.hidden_bias, self.visible_bias], RATE, fused=True)
        variance = visible.var(0, correction=0).mean()

        def step(number: int) -> Tensor:
            seen = visible[batch(len(visible), generator)]
            hidden = self(seen)
            imagined = self.reconstruct(hidden.bernoulli(generator=generator))
            echo = self(imagined)
            self.weight.grad = (imagined.T @ echo - seen.T @ hidden) / len(seen) + DECAY * self.weight
            self.hidden_bias.grad = (echo - hidden).mean(0)
            self.visible_bias.grad = (imagined - seen).mean(0)
            optimizer.step()
            return (imagined - seen).square().mean() / variance

        self.errors = until_level(step, len(visible), EPOCHS, "Training the belief network", progress)

    def __call__(self, visible: Tensor) -> Tensor:
        """The probability that each hidden unit is on."""
        return self.hidden_bias.addmm(visible, self.weight).sigmoid()

    def reconstruct(self, hidden: Tensor) -> Tensor:
        drive = self.visible_bias.addmm(hidden, self.weight.T)
        return drive if self.gaussian else drive.sigmoid()


class BeliefNetwork:
    """Trains as it is made, on the device of `z` (samples x genes, centred); called, gives the top units."""

    def __init__(self, z: Tensor, seed: int, progress: Progress = unwatched) -> None:
        generator = torch.Generator(z.device).manual_seed(seed)
        axes, spread = principal_axes(z)
        # Were the noise a gene's own spread, thousands of genes would drive every hidden unit to 0 or 1.
        self.intake = axes / (NOISE * spread.square().mean().sqrt())
        visible = z @ self.intake
        self.first = Machine(visible, True, generator, lambda stage, share: progress(stage, share / 2))
        self.second = Machine(
            self.first(visible), False, generator, lambda stage, share: progress(stage, (1 + share) / 2)
        )

    def __call__(self, z: Tensor) -> Tensor:
        return self.second(self.first(z @ self.intake))
