"""What the autoencoder and the RBMs share: the samples' own coordinates, and when to stop training."""

from collections.abc import Callable

import torch
from torch import Tensor

from genesieve.jobs import Progress

BATCH = 64  # samples a step
PATIENCE = 3  # rounds over which the error must have levelled off
LEVEL = 0.01  # a fall of less than this share of the data's variance is level
MOST_ROUNDS = 400


def principal_axes(centred: Tensor) -> tuple[Tensor, Tensor]:
    """Orthonormal axes (features x at most samples) that span the samples, and the spread along each.

    A linear layer sees nothing of the training samples outside these axes, so it can take their few
    coordinates in place of thousands of genes.
    """
    axes, lengths, _ = torch.linalg.svd(centred.T, full_matrices=False)
    spanned = lengths > 1e-4 * lengths[0]
    return axes[:, spanned], lengths[spanned] / len(centred) ** 0.5


def batch(samples: int, generator: torch.Generator) -> Tensor:
    return torch.randperm(samples, generator=generator, device=generator.device)[:BATCH]


def until_level(
    step: Callable[[int], Tensor], samples: int, epochs: int, stage: str, progress: Progress
) -> list[float]:
    """Take steps until the error levels off, and return its mean in each round.

    `step` is told its number, and returns the reconstruction error as a share of the data's variance.
    A round is `epochs` epochs, and never less than five times as many steps. Only at its end do we wait
    for the device.
    """
    steps = epochs * max(5, samples // BATCH)
    errors: list[float] = []
    while len(errors) < MOST_ROUNDS and not _level(errors):
        taken = []
        for number in range(len(errors) * steps, (len(errors) + 1) * steps):
            progress(stage, number / (number + 8 * steps))  # the end is not known ahead
            taken.append(step(number))
        errors.append(torch.stack(taken).mean().item())
    return errors


def _level(errors: list[float]) -> bool:
    return len(errors) > PATIENCE and min(errors[:-PATIENCE]) - min(errors[-PATIENCE:]) < LEVEL
