"""Ten informative modules among 5,000 genes and 100 samples: what each selector's top 20 holds."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Row, yardstick

MODULES, STUDIES, TOP = 10, 10, 20
# Genes a module, their correlation within a class, and each module's shift between the classes.
KINDS = {
    "10 genes a module, r = 0.86": (10, 0.86, np.full(MODULES, 1.0)),
    "20 genes, r = 0.7": (20, 0.7, np.full(MODULES, 1.2)),
    "5 genes, r = 0.5": (5, 0.5, np.full(MODULES, 1.2)),
    "30 genes, r = 0.86, unequal effects": (30, 0.86, np.linspace(0.6, 1.5, MODULES)),
    "10 genes, r = 0.86, strong effects": (10, 0.86, np.full(MODULES, 2.0)),
}


def study(size: int, r: float, shifts: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """There are 100 modules; all but the first ten are noise, as are the other genes."""
    rng, y = np.random.default_rng([1, seed]), np.arange(100) % 2
    x, modules = rng.normal(size=(100, 5000)), rng.normal(size=(100, 100))
    modules[:, :MODULES] += y[:, None] * shifts
    x[:, : 100 * size] = r**0.5 * np.repeat(modules, size, 1) + (1 - r) ** 0.5 * x[:, : 100 * size]
    return x.astype("float32"), y


def rows() -> Iterator[Row]:
    quality = yardstick("quality")
    yield Row(f"modules found / noise genes chosen, mean of {STUDIES} studies", "")
    for kind, (size, r, shifts) in KINDS.items():
        studies, covered = [study(size, r, shifts, seed) for seed in range(STUDIES)], {}
        for name, select in (quality.PEERS | {"genesieve": quality.OURS["genesieve"]}).items():
            tops = [select(quality.standardised(x, slice(None)), y)[:TOP] // size for x, y in studies]
            covered[name] = np.mean([len(set(top[top < MODULES])) for top in tops])
            row = Row(
                f"{kind}: {name}", f"{covered[name]:.1f} / {np.mean(np.array(tops) >= MODULES) * TOP:.1f}"
            )
            ours = name == "genesieve"
            yield row._replace(target="the most", met=covered[name] == max(covered.values())) if ours else row
