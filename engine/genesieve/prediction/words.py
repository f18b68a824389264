"""A prediction's summary, in sentences."""

from collections import Counter, defaultdict

from genesieve.figures.labels import METRICS, amount
from genesieve.outcome import Outcome
from genesieve.prediction.record import Sample, Validation
from genesieve.words import some

FILLED = "the training mean stands in for the missing"


def of_samples(count: int, total: int) -> str:
    if count < total:
        return f"{count:,} of the {total:,} samples"
    return "the sample" if total == 1 else f"all {total:,} samples"


def validation_sentences(outcome: Outcome, samples: list[Sample], validation: Validation | None) -> list[str]:
    calls = Counter(each.predicted for each in samples if each.predicted is not None)
    if outcome.kind == "classes":
        sentences = [
            f"Predicted {', '.join(f'{calls[name]:,} as {name}' for name in outcome.names if calls[name])}."
        ]
    else:
        span = dict.fromkeys(amount(outcome, extreme(map(float, calls))) for extreme in (min, max))
        sentences = [f"Predicted {outcome.names[0]}: {' to '.join(span)}."]
    if not validation:
        return sentences
    metric, score = next(iter(validation.metrics.items()))
    figures = f"{METRICS[metric]} {score:.3f}"
    if validation.interval:
        figures += " (95% interval {:.2f} to {:.2f})".format(*validation.interval)
    if "auc" in validation.metrics:
        figures += f", AUC {validation.metrics['auc']:.3f}"
    if validation.confusion:
        right = sum(row[index] for index, row in enumerate(validation.confusion))
        figures = f"{right:,} of {validation.samples:,} right, {figures}"
    sentence = f"Against the labels: {figures}."
    if metric == "accuracy":
        sentence += " They are all of one class, so this says nothing of the others."
    return [sentence, *sentences]


def scale_sentences(samples: list[Sample]) -> list[str]:
    """Who was refused, aligned or doubted, and why."""
    refused, doubted, filled = defaultdict(list), defaultdict(list), []
    for each in samples:
        doubt, fill, _ = each.note.partition(FILLED)
        filled += [each.sample] * bool(fill)
        if each.scale == "refused":
            refused[doubt].append(each.sample)
        elif doubt:
            doubted[doubt.removesuffix("; ")].append(each.sample)

    def who(names: list[str]) -> str:
        return of_samples(len(names), len(samples)) + (
            f" ({some(names)})" if len(names) < len(samples) else ""
        )

    sentences = [f"No prediction for {who(names)}: {why}." for why, names in list(refused.items())[:5]]
    if aligned := [each.sample for each in samples if each.scale == "aligned"]:
        sentences.append(
            f"The values of {who(aligned)} were not on the training scale, and were aligned to it by "
            "their ranks within each sample."
        )
    else:
        sentences.append("The samples that were scored are on the training scale.")
    sentences += [f"For {who(names)}, {why}." for why, names in doubted.items()]
    if filled:
        sentences.append(
            f"For {who(filled)}, training means stand in for panel genes; each one's note names them."
        )
    return sentences
