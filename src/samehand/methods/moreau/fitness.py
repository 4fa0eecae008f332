"""Scores a generation's configurations in folds, over the workers."""

from dataclasses import dataclass, field
from itertools import chain

from samehand.core.parallel import Workers, batches
from samehand.methods.moreau.characteristics import RANKING_GENES
from samehand.methods.moreau.scoring import five_by_two
from samehand.methods.moreau.space import Configuration
from samehand.methods.moreau.workbench import Workbench
from samehand.scoring.training import Training

_CONFIGURATIONS_A_TASK = 5


@dataclass
class Fitness:
    training: Training
    workers: Workers[Workbench]
    seed: int
    redraws: bool
    """Whether each generation has folds of its own."""
    _found: dict[tuple[object, ...], float] = field(default_factory=dict)

    def __call__(self, configurations: list[Configuration], generation: int | None) -> list[float]:
        if generation is None:
            dealing, dealings = None, five_by_two(self.training, self.seed)
        else:
            dealing = 1000 * self.seed + 1 + (generation if self.redraws else 0)
            dealings = [self.training.folds(dealing)]
        keys = [(dealing, *genes.values()) for genes in configurations]
        new = {key: genes for key, genes in zip(keys, configurations, strict=True) if key not in self._found}
        # Neighbours that share a ranking go to one worker, which then finds it in its cache.
        order = sorted(new, key=lambda key: [new[key][gene] for gene in RANKING_GENES])
        tasks = (([new[key] for key in part], dealings) for part in batches(order, _CONFIGURATIONS_A_TASK))
        self._found.update(zip(order, chain.from_iterable(self.workers.map(Workbench.fitness, tasks)), strict=True))
        return [self._found[key] for key in keys]
