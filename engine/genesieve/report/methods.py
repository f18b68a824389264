"""A methods paragraph for a manuscript, from the settings that were really used."""

from collections.abc import Mapping

from genesieve.comparison.result import Comparison
from genesieve.figures.labels import METRICS, decimal, span
from genesieve.result import Result
from genesieve.words import counted

REFERENCES = {
    "De Rose et al., 2024": (
        "De Rose E, Adornetto C, Calimeri F, Greco G (2024). Features selection throught autoencoder "
        "filtering and DeepShap: an iterative algorithm. 3rd AIxIA Workshop on Artificial Intelligence for "
        "Healthcare (HC@AIxIA 2024)."
    ),
    "Chawla et al., 2002": "Chawla NV, Bowyer KW, Hall LO, Kegelmeyer WP (2002). SMOTE: synthetic minority "
    "over-sampling technique. Journal of Artificial Intelligence Research, 321–357.",
    "Lundberg and Lee, 2017": "Lundberg SM, Lee S-I (2017). A unified approach to interpreting model "
    "predictions. Advances in Neural Information Processing Systems 30.",
    "Nogueira et al., 2018": "Nogueira S, Sechidis K, Brown G (2018). On the stability of feature selection "
    "algorithms. Journal of Machine Learning Research 18(174), 1–54.",
    "Tong, 2021": (
        "Tong F (2021). A comprehensive comparison of neural network-based feature selection methods in "
        "biological omics datasets. 4th International Conference on Signal Processing and Machine "
        "Learning. doi:10.1145/3483207.3483220."
    ),
    "Al-Azani et al., 2024": (
        "Al-Azani S, Alkhnbashi OS, Ramadan E, Alfarraj M (2024). Gene expression-based cancer "
        "classification for handling the class imbalance problem and curse of dimensionality. "
        "International Journal of Molecular Sciences 25, 2102."
    ),
    "Bennet et al., 2015": (
        "Bennet J, Ganaprakasam C, Kumar N (2015). A hybrid approach for gene selection and classification "
        "using support vector machine. International Arab Journal of Information Technology 12."
    ),
}
SCALES = {
    "counts": "Counts were converted to log2 counts per million",
    "intensities": "Intensities were brought to a log-like scale by the inverse hyperbolic sine",
    "logged": "Values were taken to be on a logarithmic scale already",
}
# A phrase for each value of each choice in a recipe.
STEPS = {
    "clusters": {
        "components": "the connected components of absolute Pearson correlation above {threshold:g}",
        "stars": (
            "each a seed gene and the genes with an absolute Pearson correlation above {threshold:g} to it "
            "that the label alone does not explain"
        ),
    },
    "autoencoder": {"deep": "an autoencoder", "linear": "a linear autoencoder"},
    "filter": {
        "anova": "the largest F statistic",
        "ridge": (
            "the largest weight in an outlier-resistant ridge regression across genes, each with a prior "
            "variance proportional to its F statistic times its standard deviation,"
        ),
    },
    "balance": {
        "smote": ", with classes balanced by SMOTE (Chawla et al., 2002) inside each training fold",
        "weights": ", with classes weighted equally",
    },
    "networks": {
        "best": "the best neural network of a search cross-validated in up to {inner_folds:g} folds",
        "averaged": "the average of the neural networks of a cross-validation in up to {inner_folds:g} folds",
    },
    "explainer": {"deep": "DeepSHAP", "kernel": "kernel SHAP"},
    "ranking": {
        "intensity": "by their intensity in the final model",
        "forward": "by forward selection under a ridge penalty",
    },
}


def methods(found: Result | Comparison) -> str:
    if isinstance(found, Comparison):
        return f"{_data(found)} {_comparing(found)}"
    return " ".join([_data(found), _selection(found), _validation(found), *_checks(found)])


def citations(prose: str) -> list[str]:
    """The references that `prose` cites, in its order."""
    return [REFERENCES[key] for key in sorted(filter(prose.__contains__, REFERENCES), key=prose.index)]


def _data(found: Result | Comparison) -> str:
    study, outcome = found.study, found.outcome
    if outcome.kind == "classes":
        label = ", ".join(f"{(outcome.y == k).sum():,} {name}" for k, name in enumerate(outcome.names))
    else:
        label = f"with {outcome.names[0]} as a continuous outcome"
    subjects = f" from {study.subjects:,} subjects" if study.subjects < len(study.samples) else ""
    return (
        f"We analysed {counted(len(study.genes), 'gene')} in {len(study.samples):,} samples{subjects} "
        f"({label}) with genesieve {found.versions['genesieve']} (seed {found.settings.seed}). "
        f"{SCALES[study.scale]}; constant and mostly missing genes were dropped, each gene was "
        "standardised, and missing values were set to its mean."
    )


def _steps(recipe: Mapping[str, object]) -> dict[str, str]:
    return {step: phrases[str(recipe[step])].format_map(recipe) for step, phrases in STEPS.items()}


def _selection(result: Result) -> str:
    recipe, step = result.recipe, _steps(result.recipe)
    floor = "the mean" if recipe["floor"] == 1 else f"{recipe['floor']:g} times the mean"
    origin = "the algorithm" if result.settings.preset == "paper" else "a variant of the algorithm"
    balance = step["balance"] if result.outcome.kind == "classes" else ""
    scaled = ", scaled by the root of that weight," if recipe["emphasis"] else ""
    return (
        f"Genes were selected by {origin} of De Rose et al., 2024 (the {result.settings.preset} preset). "
        f"They were grouped in clusters, {step['clusters']}, and a cluster was represented by the gene that "
        f"{step['autoencoder']} reconstructed best. In each iteration, up to {recipe['candidates']:g} "
        f"representatives with {step['filter']} were given{scaled} to {step['networks']}{balance}. The model "
        f"was explained by {step['explainer']} (Lundberg and Lee, 2017). A gene was selected, and removed "
        f"from its cluster, if its SHAP values correlated with its expression (|r| > {recipe['beta']:g}) "
        f"and their intensity was above {floor}. {counted(len(result.iterations), 'iteration')} gave "
        f"{counted(len(result.genes), 'gene')}, on which a final model was trained; the "
        f"{sum(gene.core for gene in result.genes)} that passed the correlation threshold in it, with an "
        f"intensity above the mean, form the core. Genes were ranked {step['ranking']}."
    )


def _folds(found: Result | Comparison) -> str:
    settings = found.settings
    repeated = f", repeated {settings.repeats} times" if settings.repeats > 1 else ""
    return f"stratified {settings.folds}-fold cross-validation{repeated}"


def _together(found: Result | Comparison) -> str:
    return (
        ", with each subject's samples kept together"
        if found.study.subjects < len(found.study.samples)
        else ""
    )


def _validation(result: Result) -> str:
    held_out, classes = result.held_out, result.outcome.kind == "classes"
    return (
        f"Performance was estimated by {_folds(result)}{_together(result)}; the whole procedure, from "
        "scaling to the final model, was refitted without the held-out samples. Held-out "
        f"{METRICS[result.outcome.metric]} was {decimal(held_out.score)} (95% "
        f"{'Wilson' if classes else 'delta-method'} interval {span(held_out.interval)}), which is "
        f"{'' if held_out.better_than_chance else 'not '}better than chance ({decimal(held_out.chance)}); "
        f"as many genes chosen by F-test, with {'logistic' if classes else 'ridge'} regression, scored "
        f"{decimal(result.baseline.score)} on the same folds. The stability of the list across folds "
        f"(Nogueira et al., 2018) was {decimal(result.stability)}."
    )


def _checks(result: Result) -> list[str]:
    said = []
    if batches := result.batches:
        across = (
            f"; leaving one batch out at a time scored {decimal(batches.held_out.score)}"
            if batches.held_out
            else ""
        )
        said.append(
            f"Batch and label were {'' if batches.confounded else 'not found to be '}confounded{across}."
        )
    if test := result.permutations:
        said.append(
            f"The validation was repeated on {counted(len(test.scores), 'permutation')} of the labels (p = "
            f"{test.p_value:.2g})."
        )
    return said


def _comparing(comparison: Comparison) -> str:
    settings, keys = comparison.settings, [row.key for row in comparison.rows]
    design = _folds(comparison) if settings.validation == "folds" else "one stratified 70/30 split"
    test = "corrected resampled t-test" if settings.validation == "folds" else "paired sign-flip test"
    sources = {
        "genesieve follows De Rose et al., 2024": any(key.startswith("genesieve") for key in keys),
        "the grid of representations, selectors and classifiers follows Tong, 2021": any(
            row.group == "tong" for row in comparison.rows
        ),
        "the ensembles on chi-square and information gain follow Al-Azani et al., 2024, as described by "
        "De Rose et al., 2024": any(key.startswith("al_azani") for key in keys),
        "SVM-RFE with the Bayes error filter follows Bennet et al., 2015, as described by De Rose et al., "
        "2024": ("bennet" in keys),
    }
    followed = "; ".join(words for words, used in sources.items() if used)
    return (
        f"We compared {counted(len(keys), 'method')}, keeping up to {counted(settings.n_genes, 'feature')}, "
        f"by {design}{_together(comparison)}. All used the same held-out samples, and every step was fitted "
        f"without them. {f'Of these, {followed}. ' if followed else ''}Each was tested against the best by "
        f"a {test} with the Benjamini-Hochberg correction, and the stability of its gene lists was measured "
        "as in Nogueira et al., 2018."
    )
