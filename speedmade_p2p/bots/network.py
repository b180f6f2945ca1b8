"""A small neural network that turns a seat's features into its delay."""

from collections.abc import Sequence
from importlib import resources
from typing import Self

import numpy as np

from speedmade_p2p.bots.solo import Floats

WEIGHTS_FILE = "weights.npz"
"""Made by `python -m speedmade_p2p.bots.train`."""


class Network:
    """Dense layers, each a matrix whose last row is its bias. An output is the lost share of a stake."""

    def __init__(self, layers: Sequence[Floats]) -> None:
        self.layers = list(layers)

    @classmethod
    def shipped(cls) -> Self:
        with (resources.files(__package__) / WEIGHTS_FILE).open("rb") as file, np.load(file) as arrays:
            return cls([arrays[name] for name in sorted(arrays.files)])

    def activations(self, inputs: Floats) -> list[Floats]:
        """The inputs, then each layer's outputs."""
        values = [inputs]
        for layer in self.layers:
            sums = values[-1] @ layer[:-1] + layer[-1]
            values.append(sums if layer is self.layers[-1] else np.maximum(sums, 0))
        return values

    def delays(self, inputs: Floats, stakes: Floats) -> Floats:
        # One small product for each position: on a single large one BLAS would start threads, which
        # cost far more than they save as soon as the cores are busy.
        delays: Floats = (self.activations(inputs)[-1] * stakes).sum(axis=-1)
        return delays
