"""The table of methods: each is a representation, a selector and a classifier.

A step is named after its function in representations.py, selectors.py or classifiers.py, so that the
table can be read without loading torch or scikit-learn.
"""

from itertools import product
from typing import Literal, NamedTuple

Group = Literal["quick", "rivals", "tong", "pca"]


class Method(NamedTuple):
    key: str
    name: str
    group: Group
    selector: str
    classifier: str
    representation: str = "none"
    quantity: bool = False  # whether it can predict a quantity as well as classes

    @property
    def lists_genes(self) -> bool:
        return self.representation == "none" and self.selector != "none"

    @property
    def bundle(self) -> str:
        """Methods of one bundle are fitted in one part, where they share their steps."""
        if self.selector in PRESETS:
            return self.selector
        return self.group if self.representation == "none" else self.representation


def _grid(group: Group, representations: dict[str, str]) -> list[Method]:
    selectors = {"random_forest": "forest", "decision_tree": "tree", "chi_square": "chi-square"}
    classifiers = {"random_forest": "forest", "svm": "SVM"}
    return [
        Method(
            f"{representation}-{selector}-{classifier}",
            f"{representations[representation]} → {selectors[selector]} → {classifiers[classifier]}",
            group,
            selector,
            classifier,
            representation,
            quantity=selector != "chi_square",
        )
        for representation, selector, classifier in product(representations, selectors, classifiers)
    ]


def _al_azani(ensemble: str) -> Method:
    name = f"Chi-square and information gain → {ensemble.replace('_', ' ')}"
    return Method(f"al_azani-{ensemble}", name, "rivals", "chi_square_gain", ensemble)


METHODS = {
    method.key: method
    for method in [
        Method("genesieve", "genesieve", "quick", "genesieve", "network", quantity=True),
        Method(
            "genesieve_paper", "genesieve, paper preset", "quick", "genesieve_paper", "network", quantity=True
        ),
        Method("f_test", "F-test", "quick", "f_test", "linear", quantity=True),
        Method("mrmr", "mRMR", "quick", "mrmr", "linear", quantity=True),
        Method("elastic_net", "Elastic net", "quick", "elastic_net", "linear", quantity=True),
        Method("svm_rfe", "SVM-RFE", "quick", "svm_rfe", "linear", quantity=True),
        Method("majority", "Majority class", "quick", "none", "majority"),
        Method("bennet", "SVM-RFE and Bayes error filter → SVM", "rivals", "svm_rfe_bayes", "linear_svm"),
        *map(_al_azani, ["bagging", "random_forest", "boosting", "voting", "stacking"]),
        *_grid("tong", {"autoencoder": "Autoencoder", "dbn": "Belief network", "none": "All genes"}),
        *_grid("pca", {"pca": "PCA"}),
    ]
}

# A gene list is named after its row, except where several rows share it.
LISTS = {method.selector: method.name for method in METHODS.values()} | {
    "random_forest": "Random forest",
    "decision_tree": "Decision tree",
    "chi_square": "Chi-square",
    "chi_square_gain": "Chi-square and information gain",
    "svm_rfe_bayes": "SVM-RFE and Bayes error filter",
}

# These selectors are the whole of genesieve, which prepares the values and brings its own model.
PRESETS: dict[str, Literal["default", "paper"]] = {"genesieve": "default", "genesieve_paper": "paper"}
