"""Tong's autoencoder: genes-889-512-256-200-256-512-genes, with ReLU, a linear code and tanh out.

The two wide layers are each held as a fixed basis times a small trained matrix. The first takes the
samples' own coordinates. The last writes in the span of atanh(samples), where every perfect
reconstruction lies. No trained weight then belongs to one gene, so a block of genes gives an unbiased
gradient, and a step costs the same however many genes there are.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

from genesieve.comparison.training import batch, principal_axes, until_level
from genesieve.jobs import Progress, unwatched

ENCODER = (889, 512, 256, 200)
DECODER = (200, 256, 512)
REACH = 0.9  # genes are scaled to within this of 0, since tanh never reaches 1
BLOCK = 1024  # genes reconstructed in a step
RATE = 1e-3
EPOCHS = 5  # between looks at the error


class Autoencoder:
    """Trains as it is made, on the device of `z` (samples x genes); called on samples, gives their codes."""

    def __init__(self, z: Tensor, seed: int, progress: Progress = unwatched) -> None:
        generator = torch.Generator(z.device).manual_seed(seed)
        self.low, self.high = z.aminmax(dim=0)
        x = self._scaled(z)
        self.centre = x.mean(0)
        axes, spread = principal_axes(x - self.centre)
        self.intake = axes / spread.square().mean().sqrt()
        self.encoder = _layers([len(spread), *ENCODER], generator)
        self.errors = self._train(self._coordinates(z), x, generator, progress)

    @torch.no_grad()
    def __call__(self, z: Tensor) -> Tensor:
        code: Tensor = self.encoder(self._coordinates(z))
        return code

    def _scaled(self, z: Tensor) -> Tensor:
        """A new sample's value beyond the training samples' range counts as the end of that range."""
        share = (z - self.low) / (self.high - self.low).clamp(min=1e-6)
        return REACH * (2 * share.clamp(0, 1) - 1)

    def _coordinates(self, z: Tensor) -> Tensor:
        return (self._scaled(z) - self.centre) @ self.intake

    def _train(
        self, inputs: Tensor, x: Tensor, generator: torch.Generator, progress: Progress
    ) -> list[float]:
        x = x[:, torch.randperm(x.shape[1], generator=generator, device=x.device)]
        offset = x.atanh().mean(0)
        axes, spread = principal_axes(x.atanh() - offset)
        outlet = axes.T * spread.square().mean().sqrt()
        count = -(-x.shape[1] // BLOCK)
        blocks = list(zip(*(whole.tensor_split(count, -1) for whole in (x, offset, outlet)), strict=True))
        variance = x.var(0, correction=0).mean()

        network = nn.Sequential(self.encoder, _layers([*DECODER, len(spread)], generator))
        optimizer = torch.optim.Adam(network.parameters(), RATE, fused=True)

        def step(number: int) -> Tensor:
            rows, (target, offset, outlet) = batch(len(x), generator), blocks[number % count]
            error = nn.functional.mse_loss(offset.addmm(network(inputs[rows]), outlet).tanh(), target[rows])
            optimizer.zero_grad()
            torch.autograd.backward(error / variance)
            optimizer.step()
            return error.detach() / variance

        return until_level(step, len(x), EPOCHS, "Training the autoencoder", progress)


def _layers(widths: list[int], generator: torch.Generator) -> nn.Sequential:
    """Linear layers with a ReLU between each two, drawn from `generator` alone."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layer = nn.Linear(inputs, outputs, device="meta").to_empty(device=generator.device)
        nn.init.xavier_uniform_(layer.weight, generator=generator)
        nn.init.zeros_(layer.bias)
        layers += [layer, nn.ReLU()]
    return nn.Sequential(*layers[:-1])
