"""The comparison's speed. `python -m benchmarks.comparison` prints the tables of docs/comparison.md."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

import genesieve
from benchmarks.harness import Row, plain_seconds, seconds, shared, study_file
from genesieve.comparison import autoencoder, belief, classifiers, selectors
from genesieve.comparison.job import Comparing
from genesieve.comparison.methods import METHODS, Method
from genesieve.comparison.settings import CompareSettings
from genesieve.comparison.task import Task
from genesieve.comparison.training import batch, until_level
from genesieve.jobs import unwatched
from genesieve.preparation import prepare
from genesieve.selection.device import one_thread

TONG = [key for key, method in METHODS.items() if method.group == "tong"]
RIVALS = [key for key, method in METHODS.items() if method.group == "rivals"]


def rows() -> Iterator[Row]:
    data = genesieve.read(study_file("leukemia"))
    genesieve.compare(
        data, workers=1, validation="split", only=["genesieve", "dbn-chi_square-svm"]
    )  # imports

    one_fit = plain_seconds("leukemia")
    quick = seconds(lambda: genesieve.compare(data, workers=1))
    yield Row(
        "leukemia, the quick rows, 11 fits each, one thread",
        f"{quick:.1f} s, {quick / one_fit:.2f} of plain's one fit ({one_fit:.1f} s)",
        "under 1",
        quick < one_fit,
    )

    job = Comparing(data, CompareSettings(only=TONG, validation="split"))
    together = seconds(lambda: job.run(workers=1))
    with one_thread():
        separate = sum(seconds(lambda method=method: plain_pipeline(job, method)) for method in job.methods)
    yield Row(
        "leukemia, Tong's 18 cells on the 70/30 split, one thread, against 18 pipelines with plain networks",
        f"{together:.1f} s, 1/{separate / together:.1f} of {separate:.1f} s",
        "1/6",
        together <= separate / 6,
    )
    alone = seconds(
        lambda: [genesieve.compare(data, workers=1, only=[key], validation="split") for key in TONG]
    )
    yield Row(
        "the same, against our own 18 rows run one by one", f"1/{alone / together:.1f} of {alone:.1f} s"
    )


def plain_pipeline(job: Comparing, method: Method) -> None:
    """One cell on its own. Its network has a weight for every gene, and stops by our rule."""
    (fold,), values = job.design.folds, job.data.values
    prepared = prepare(values[fold.train])
    task = Task(job.design.outcome.take(fold.train), np.arange(len(fold.train)), job.settings.n_genes)
    z, unseen = prepared.z, prepared(values[fold.test])
    if method.representation != "none":
        train = plain_autoencoder if method.representation == "autoencoder" else plain_belief_network
        encode = train(torch.from_numpy(z))
        z, unseen = (encode(torch.from_numpy(x)).detach().numpy() for x in (z, unseen))
    kept = getattr(selectors, method.selector)(z, task)
    getattr(classifiers, method.classifier)(z[:, kept], unseen[:, kept], task)


def plain_autoencoder(z: Tensor):
    def layers(*widths: int) -> nn.Sequential:
        return nn.Sequential(
            *[part for pair in pairwise(widths) for part in (nn.Linear(*pair), nn.ReLU())][:-1]
        )

    def scaled(x: Tensor) -> Tensor:
        return autoencoder.REACH * (2 * (x - z.amin(0)) / (z.amax(0) - z.amin(0)) - 1)

    generator, x, genes = torch.manual_seed(0), scaled(z), z.shape[1]
    encoder = layers(genes, *autoencoder.ENCODER)
    network = nn.Sequential(encoder, layers(*autoencoder.DECODER, genes), nn.Tanh())
    optimizer = torch.optim.Adam(network.parameters(), autoencoder.RATE, fused=True)
    variance = x.var(0, correction=0).mean()

    def step(number: int) -> Tensor:
        seen = x[batch(len(x), generator)]
        error = nn.functional.mse_loss(network(seen), seen) / variance
        optimizer.zero_grad()
        error.backward()
        optimizer.step()
        return error.detach()

    until_level(step, len(x), autoencoder.EPOCHS, "", unwatched)
    return lambda x: encoder(scaled(x))


def plain_belief_network(z: Tensor):
    generator, noise = torch.manual_seed(0), belief.NOISE * (z.shape[1] / len(z)) ** 0.5
    first = belief.Machine(z / noise, True, generator, unwatched)
    second = belief.Machine(first(z / noise), False, generator, unwatched)
    return lambda x: second(first(x / noise))


def accuracy_tables() -> Iterator[str]:
    for name in "tcga_stad_mirna", "tcga_stad_mrna_paired":
        data = genesieve.read(
            study_file(name),
            sheet=shared() / "data" / f"{name}.samples.csv",
            label="label",
            subject="patient",
        )
        yield from _table(name, data, TONG)
    yield from _table("leukemia", genesieve.read(study_file("leukemia")), RIVALS)


def _table(name: str, data: genesieve.Dataset, keys: list[str]) -> Iterator[str]:
    keys = [*keys, "f_test", "majority"]
    found = genesieve.compare(data, only=keys)
    yield f"\n## {name}, {found.study.subjects} subjects\n\n{found.verdict}\n"
    yield (
        "| method | accuracy | F-score | precision | recall | balanced accuracy | p |\n" + "| --- " * 7 + "|"
    )
    for row in sorted(found.rows, key=lambda row: keys.index(row.key)):
        scores = " | ".join(
            f"{score:.3f}" for score in (row.accuracy, row.f_score, row.precision, row.recall)
        )
        p = "leads" if row.p_value is None else f"{row.p_value:.2f}"
        low, high = row.interval
        yield f"| {row.name} | {scores} | {row.score:.3f} ({low:.2f}–{high:.2f}) | {p} |"


if __name__ == "__main__":
    for line in accuracy_tables():
        print(line, flush=True)
