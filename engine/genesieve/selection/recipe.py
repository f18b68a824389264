"""The presets: two settings of one loop."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from genesieve.settings import Settings


@dataclass(frozen=True)
class Recipe:
    clusters: Literal["components", "stars"]
    threshold: float
    autoencoder: Literal["deep", "linear"]
    filter: Literal["anova", "ridge"]
    candidates: int
    balance: Literal["smote", "weights"]
    emphasis: bool  # whether a network's inputs are scaled by the filter's relevance
    hidden: tuple[tuple[int, ...], ...]  # the grid is each of these layouts at each of the rates
    rates: tuple[float, ...]
    steps: int
    decay: float
    inner_folds: int
    networks: Literal["best", "averaged"]  # of the winning grid point's cross-validation networks
    beta: float
    floor: float  # the intensity that a candidate must exceed, in mean intensities
    ranking: Literal["intensity", "forward"]
    max_iterations: int = 10
    explainer: Literal["deep", "kernel"] = "deep"


PRESETS = {
    "paper": Recipe(
        clusters="components",
        threshold=0.8,
        autoencoder="deep",
        filter="anova",
        candidates=50,
        balance="smote",
        emphasis=False,
        hidden=((16,), (64,), (32, 16)),
        rates=(1e-2, 1e-3),
        steps=150,
        decay=0.0,
        inner_folds=10,
        networks="best",
        beta=0.85,
        floor=1.0,
        ranking="intensity",
    ),
    "default": Recipe(
        clusters="stars",
        threshold=0.9,
        autoencoder="linear",
        filter="ridge",
        candidates=20,
        balance="weights",
        emphasis=True,
        hidden=((16,),),
        rates=(2e-2,),
        steps=40,
        decay=0.05,
        inner_folds=5,
        networks="averaged",
        beta=0.85,
        floor=0.25,
        ranking="forward",
    ),
}


def recipe_of(settings: Settings) -> Recipe:
    """The preset, with what the user set in place of its own values."""
    preset = PRESETS[settings.preset]
    for_a_long_list: dict[str, Any] = {
        "candidates": max(preset.candidates, 2 * settings.n_genes // 5),
        "max_iterations": max(preset.max_iterations, settings.n_genes // 5),
    }
    given = settings.model_dump(
        include={"threshold", "candidates", "beta", "max_iterations", "explainer"}, exclude_none=True
    )
    return replace(preset, **for_a_long_list | given)
