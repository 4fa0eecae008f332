"""Trains the pair stage by gradient descent. Only this module needs PyTorch."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from samehand.core.arrays import Array
from samehand.scorer.pairs import OWN_STEP, TRAIT_STEP, Evidence, Network
from training.lessons import Course, rounds

# These were chosen on the corpora that `benchmarks.evidence` stars.
_SHAPES = {
    "traits": (15, 32),
    "about": (32, 32),
    "own": (2, 32),
    "lengths": (3, 32),
    "inputs": (12, 32),
    "hidden": (33, 16),
    "outputs": (17, 4),
}
_RATE, _OWN_RATE, _OWN_DECAY = 1e-2, 7e-3, 0.2
_STEEPEST = 3.0
_COUPLES_A_STEP, _ROUNDS_AT_ONCE = 8, 12
_POOR_SHARE = 0.2


class PairNetwork(nn.Module):
    """The twin of `samehand.scorer.pairs.PairStage`."""

    def __init__(self, start: Network) -> None:
        super().__init__()
        self.layers = nn.ParameterDict({name: torch.tensor(layer) for name, layer in asdict(start).items()})

    def about(self, traits: Tensor, own: Tensor) -> Tensor:
        return self._through("traits", traits).relu() @ self.layers["about"] + own @ self.layers["own"]

    def score(self, about: Tensor, found: Evidence) -> Tensor:
        """``about`` has a row for each of the evidence's features."""
        _, inputs, factors, lengths = map(torch.from_numpy, found)
        first = torch.addmm(about + self._through("lengths", lengths), inputs, self.layers["inputs"]).relu_()
        second, outputs = self._through("hidden", first).relu_(), self.layers["outputs"]
        # Summed over the features first, which is much the fastest order.
        return ((factors.T @ second) * outputs[:-1].T).sum() + factors.sum(0) @ outputs[-1]

    def _through(self, name: str, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs, self.layers[name][:-1].T, self.layers[name][-1])

    def learned(self) -> Network:
        return Network(**{name: layer.detach().numpy().copy() for name, layer in self.layers.items()})


def untrained(rng: np.random.Generator) -> Network:
    layers = {name: rng.uniform(-1, 1, shape).astype(np.float32) / shape[0] ** 0.5 for name, shape in _SHAPES.items()}
    return Network(**layers | {"outputs": layers["outputs"] / 10})


def teach_pairs(
    courses: Sequence[Course], start: Network | None, steps: int, rng: np.random.Generator
) -> tuple[Network, Array]:
    """The network, and each feature's own numbers in the first course. A network that is given stays as it is.

    A second course shows the network the same cases against a poor background, as most languages have.
    """
    torch.set_num_threads(1)
    network = PairNetwork(start or untrained(rng)).requires_grad_(start is None)
    traits = [torch.from_numpy(course.lesson.traits.T * np.float32(TRAIT_STEP)) for course in courses]
    own = [torch.zeros(len(each), 2) for each in traits]
    groups = [{"params": [own[0].requires_grad_()], "weight_decay": _OWN_DECAY}, {"params": network.parameters()}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [_OWN_RATE, _RATE], steps + 1, pct_start=0.1)
    drawn = rounds(courses[0].lesson, rng)
    streams = [[course.couples(drawn, rng) for _ in range(_ROUNDS_AT_ONCE)] for course in courses]
    for _ in range(steps):
        at = int(len(courses) > 1 and rng.random() < _POOR_SHARE)
        couples = [next(streams[at][stream]) for stream in rng.permutation(_ROUNDS_AT_ONCE)[:_COUPLES_A_STEP]]
        optimiser.zero_grad()
        _find_gradients(network, network.about(traits[at], own[at]), couples)
        nn.utils.clip_grad_norm_([own[0], *network.parameters()], _STEEPEST)
        optimiser.step()
        schedule.step()
    return network.learned(), np.rint(own[0].detach().numpy().T / OWN_STEP).clip(-127, 127).astype(np.int8)


def _find_gradients(network: PairNetwork, about: Tensor, couples: Sequence[Sequence[Evidence]]) -> None:
    """The writer's own text should score above 0, the stranger's below 0, and the first above the second."""
    # Gathered by hand, since autograd would make an array of all the features for each case.
    gradient = torch.zeros_like(about)
    for couple in couples:
        places = [torch.from_numpy(found.features) for found in couple]
        rows = [about.detach().index_select(0, features).requires_grad_() for features in places]
        same, other = map(network.score, rows, couple)
        ((softplus(-same) + softplus(other) + softplus(other - same)) / len(couples)).backward()
        for features, used in zip(places, rows, strict=True):
            gradient.index_add_(0, features, used.grad)
    about.backward(gradient)
