"""How good the gene lists are: the yardstick's scoreboard, on the tuning studies and on others."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import genesieve
from benchmarks.harness import Row, shared, study_file, yardstick
from genesieve.validation.design import Design

TARGETS = {"top10": 0.90, "top50": 0.93, "stability": 0.60}
FRESH_SEEDS = 4, 5, 6  # no setting of the default preset was chosen on these
# Studies that the default preset was not tuned for: file, sheet, and how to read them.
OTHERS = {
    "dlbcl_outcome": ("data/dlbcl_outcome.csv.gz", None, {}),
    "prostate_welsh": ("data/prostate_welsh.csv.gz", None, {}),
    "tcga_stad_mrna_paired": ("data/tcga_stad_mrna_paired.csv.gz", None, {}),
    "gse32472": ("formats/cls/gse32472Example.gct", "formats/cls/gse32472Example.phen.cls", {}),
    "alzheimer": ("formats/xlsx/Alzheimer.xlsx", None, {"label": "_primary biochemical AD classification"}),
    "pbmc": ("formats/h5ad/10x_pbmc68k_reduced.h5ad", None, {"label": "bulk_labels"}),
    "l1000": ("formats/gct_1_3/test_l1000.gct", None, {"label": "pert_type"}),
    "gds507": ("formats/geo_gds_soft/GDS507.soft.gz", None, {"label": "disease state"}),
}


def measure(path: Path, seed: int) -> list[dict[str, object]]:
    quality = yardstick("quality")
    return list(quality.measure(path, [*quality.PEERS, *quality.OURS], seed))


def scoreboard(paths: list[Path], seeds: tuple[int, ...]) -> pd.DataFrame:
    boards = Parallel(-1)(delayed(measure)(path, seed) for path in paths for seed in seeds)
    return (
        pd.DataFrame(row for board in boards for row in board)
        .groupby("selector", sort=False)[[*TARGETS]]
        .mean()
    )


def as_table(name: str, folder: Path) -> Path:
    """The study as the yardstick takes it. It cannot impute, so genes with a missing value are left out."""
    matrix, sheet, options = OTHERS[name]
    data = genesieve.read(shared() / matrix, sheet=sheet and shared() / sheet, **options)
    table = pd.DataFrame(data.values).dropna(axis=1)
    pd.concat([pd.Series(data.labels, name="label"), table], axis=1).to_csv(folder / f"{name}.csv")
    return folder / f"{name}.csv"


def own_model_and_judge(path: Path, seed: int) -> tuple[float, float]:
    """Held-out balanced accuracy of a run, and of the yardstick's logistic regression on the same genes."""
    quality, data = yardstick("quality"), genesieve.read(path, subject="")
    design, judged = Design(data, genesieve.Settings(seed=seed)), []
    for fold in design.folds:
        genes = (
            genesieve.GeneSieve(random_state=seed)
            .fit(data.values[fold.train], data.labels[fold.train])
            .selected_
        )
        z = quality.standardised(data.values, fold.train)[:, genes]
        judged.append(design.outcome.take(fold.train).linear_predictions(z[fold.train], z[fold.test]))
    return genesieve.analyze(data, workers=1, seed=seed).held_out.score, design.evaluate(
        design.pool(judged)
    ).score


def reported(title: str, board: pd.DataFrame, targets: bool) -> Iterator[Row]:
    for selector, scores in board.iterrows():
        row = Row(f"{title}: {selector}", " / ".join(f"{score:.3f}" for score in scores))
        if targets and selector == "genesieve":
            met = all(scores[name] >= target for name, target in TARGETS.items())
            row = row._replace(target=" / ".join(f"{target:.2f}" for target in TARGETS.values()), met=met)
        yield row


def rows() -> Iterator[Row]:
    tuning = yardstick("quality").OPEN_SETS
    yield Row("balanced accuracy of the top 10 / of the top 50 / stability", "")
    yield from reported("eight open studies", scoreboard(tuning, (0,)), targets=True)
    yield from reported("the same, fresh folds", scoreboard(tuning, FRESH_SEEDS), targets=True)
    with tempfile.TemporaryDirectory() as folder:
        others = [as_table(name, Path(folder)) for name in OTHERS]
        yield from reported("eight other studies", scoreboard(others, (0,)), targets=False)
    runs = (delayed(own_model_and_judge)(path, seed) for path in tuning for seed in (0, *FRESH_SEEDS))
    own, judge = np.mean(Parallel(-1)(runs), 0)
    yield Row("final model / logistic regression", f"{own:.3f} / {judge:.3f}", "no lower", own >= judge)
    r2 = genesieve.analyze(genesieve.read(study_file("riboflavin"))).held_out.score
    yield Row("riboflavin, held-out R²", f"{r2:.3f}", "0.65", r2 >= 0.65)
