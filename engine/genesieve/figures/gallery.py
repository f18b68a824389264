"""All the figures of a result, by name and in reading order.

Each also says where it belongs: its `section`, whether it is `wide`, and its `group` if it is one of
several alternatives, such as the beeswarms of many classes.
"""

from genesieve.comparison.result import Comparison
from genesieve.figures import comparison, explanation, heatmaps, predictions, scores
from genesieve.figures.style import Figure
from genesieve.result import Result

FEW_CLASSES = 6  # the names of more need a figure of full width


def gallery(found: Result | Comparison) -> dict[str, Figure]:
    if isinstance(found, Comparison):
        figures = {"scores": _placed(comparison.scores(found), "evidence", wide=True)}
        if len(found.overlap.names) > 1:
            figures["overlap"] = _placed(comparison.overlap(found), "genes", wide=True)
        return figures
    crowded = ("roc", "precision-recall", "confusion") if len(found.outcome.names) > FEW_CLASSES else ()
    evidence = {name: _placed(each, "evidence", name in crowded) for name, each in _evidence(found).items()}
    return _of_genes(found) | evidence


def _placed(figure: Figure, section: str, wide: bool = False, group: str | None = None) -> Figure:
    return figure | {"section": section, "wide": wide, "group": group}


def _of_genes(result: Result) -> dict[str, Figure]:
    outputs, up = len(result.outcome.names), result.outcome.up
    if outputs > 2:
        order = sorted(range(outputs), key=lambda k: k != up)
        swarms = {f"shap-{k}": _placed(explanation.beeswarm(result, k), "genes", group="shap") for k in order}
    else:
        swarms = {"shap": _placed(explanation.beeswarm(result), "genes")}
    return swarms | {
        "intensity": _placed(explanation.correlation_intensity(result), "genes"),
        "correlation": _placed(heatmaps.correlation_heatmap(result), "genes", wide=True),
        "expression": _placed(heatmaps.expression_heatmap(result), "genes", wide=True),
    }


def _evidence(result: Result) -> dict[str, Figure]:
    figures = {"iterations": scores.by_iteration(result), "sizes": scores.by_size(result)}
    if result.outcome.kind == "classes":
        figures["roc"] = predictions.roc(result)
        figures["precision-recall"] = predictions.precision_recall(result)
        figures["confusion"] = predictions.confusion(result)
    else:
        figures["predicted"] = predictions.predicted_against_observed(result)
    if result.permutations:
        figures["permutations"] = scores.permutations(result)
    return figures
