"""A fitted panel: all that is needed to score new samples, as plain arrays."""

from genesieve.preparation import Scaler, Transform
from genesieve.records import Array, Floats, Indices, Record


class Network(Record):
    """A stack of ReLU networks of one shape, whose outputs are averaged."""

    weights: list[Floats]  # a layer each: networks x inputs x outputs
    biases: list[Floats]  # a layer each: networks x 1 x outputs

    def __call__(self, z: Array) -> Array:
        """samples x genes -> samples x outputs: a logit a class, or the quantity."""
        outputs: Array = self.each(z).mean(0)
        return outputs

    def each(self, z: Array) -> Array:
        """networks x samples x outputs."""
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            z = (z.clip(min=0) if depth else z) @ weight + bias
        return z

    def only(self, index: int) -> "Network":
        return Network(weights=[w[[index]] for w in self.weights], biases=[b[[index]] for b in self.biases])

    def with_inputs(self, order: Array) -> "Network":
        """The same function, taking its inputs in another order."""
        return Network(weights=[self.weights[0][:, order], *self.weights[1:]], biases=self.biases)

    def with_gains(self, gains: Array) -> "Network":
        """The network that gives for z what this one gives for z * gains."""
        return Network(weights=[self.weights[0] * gains[:, None], *self.weights[1:]], biases=self.biases)

    def with_outputs(self, order: list[int]) -> "Network":
        return Network(
            weights=[*self.weights[:-1], self.weights[-1][..., order]],
            biases=[*self.biases[:-1], self.biases[-1][..., order]],
        )


class Model(Record):
    genes: Indices  # the panel, as columns of the training matrix, best first
    transform: Transform
    scaler: Scaler  # of the panel's genes
    network: Network

    def __call__(self, values: Array) -> Array:
        """Raw samples x all the training matrix's genes -> the network's outputs."""
        return self.network(self.scaler(self.transform(values, self.genes)))
