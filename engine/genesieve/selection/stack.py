"""Many small networks of one shape, trained as one: each layer is a single batched product.

Networks this small spend their time on overhead, so the gradient and Adam are written out, on one
flat buffer. Activations are networks x units x samples, the faster way round for narrow layers.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from genesieve.model import Network

MOMENTUM, SMOOTHING, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants


class Stack:
    def __init__(
        self,
        widths: Sequence[int],
        count: int,
        rng: np.random.Generator,
        device: torch.device,
        linear: Collection[int] = (),
        alike: bool = False,
    ) -> None:
        """ReLU follows each hidden layer but those in `linear`. With `alike`, all start the same."""
        self.shapes = [(count, out, columns) for inputs, out in pairwise(widths) for columns in (inputs, 1)]
        self.rectified = [depth not in linear for depth in range(len(widths) - 2)] + [False]
        # As torch.nn.Linear starts, but drawn on the host, so that every device starts the same.
        draws = [
            np.broadcast_to(rng.uniform(-1, 1, shape[alike:]) / np.sqrt(widths[index // 2]), shape).ravel()
            for index, shape in enumerate(self.shapes)
        ]
        self.parameters = torch.tensor(np.concatenate(draws), dtype=torch.float32, device=device)
        self.layers = self._as_layers(self.parameters)

    def __call__(self, x: Tensor) -> Tensor:
        """networks x inputs x samples -> networks x outputs x samples."""
        return self._activations(x)[-1]

    def train(
        self, x: Tensor, target: Tensor, weight: Tensor, logits: bool, steps: int, rate: float, decay: float
    ) -> None:
        """Full-batch Adam on the weighted sum of cross-entropies (`logits`) or of half squared errors.

        `weight` is networks x 1 x samples; 0 hides a sample from a network.
        """
        gradient, mean, square, scale = (torch.zeros_like(self.parameters) for _ in range(4))
        gradients = self._as_layers(gradient)
        for step in range(1, steps + 1):
            *inputs, output = self._activations(x)
            error = (output.softmax(1) if logits else output).sub_(target).mul_(weight)
            self._backpropagate(error, inputs, gradients)
            if decay:
                gradient.add_(self.parameters, alpha=decay)
            mean.lerp_(gradient, 1 - MOMENTUM)
            square.lerp_(gradient.square_(), 1 - SMOOTHING)
            warmed = (1 - SMOOTHING**step) ** 0.5
            torch.sqrt(square, out=scale).add_(EPSILON * warmed)
            self.parameters.addcdiv_(mean, scale, value=-rate * warmed / (1 - MOMENTUM**step))

    def network(self, offset: float = 0.0, factor: float = 1.0) -> Network:
        """The stack as plain arrays, its outputs times `factor` plus `offset`."""
        weights = [weight.mT.cpu().numpy().copy() for weight, _ in self.layers]
        biases = [bias.mT.cpu().numpy().copy() for _, bias in self.layers]
        weights[-1], biases[-1] = weights[-1] * factor, biases[-1] * factor + offset
        return Network(weights=weights, biases=biases)

    def _as_layers(self, flat: Tensor) -> list[tuple[Tensor, Tensor]]:
        pieces = torch.split(flat, [int(np.prod(shape)) for shape in self.shapes])
        views = [piece.view(shape) for piece, shape in zip(pieces, self.shapes, strict=True)]
        return list(zip(views[::2], views[1::2], strict=True))

    def _activations(self, x: Tensor) -> list[Tensor]:
        activations = [x]
        for (weight, bias), rectified in zip(self.layers, self.rectified, strict=True):
            summed = torch.baddbmm(bias, weight, activations[-1])
            activations.append(summed.relu_() if rectified else summed)
        return activations

    def _backpropagate(self, error: Tensor, inputs: list[Tensor], into: list[tuple[Tensor, Tensor]]) -> None:
        for depth in reversed(range(len(inputs))):
            torch.bmm(error, inputs[depth].mT, out=into[depth][0])
            torch.sum(error, 2, keepdim=True, out=into[depth][1])
            if depth:
                error = torch.bmm(self.layers[depth][0].mT, error)
                if self.rectified[depth - 1]:
                    error.mul_(inputs[depth].sign_())
