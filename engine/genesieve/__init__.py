"""A short gene list from an expression matrix, with an accuracy that holds on new patients."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from genesieve.analysis import analyze as analyze
    from genesieve.comparison.job import compare as compare
    from genesieve.dataset import Dataset as Dataset
    from genesieve.errors import InputError as InputError
    from genesieve.prediction import predict as predict
    from genesieve.reading import read as read
    from genesieve.result import Result as Result
    from genesieve.selection.estimator import GeneSieve as GeneSieve
    from genesieve.settings import Settings as Settings

# Loaded on first use, so that the command and the web process start without torch.
_HOMES = {
    "Dataset": "dataset",
    "GeneSieve": "selection.estimator",
    "InputError": "errors",
    "Result": "result",
    "Settings": "settings",
    "analyze": "analysis",
    "compare": "comparison.job",
    "predict": "prediction",
    "read": "reading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'genesieve' has no attribute {name!r}")
    return getattr(import_module(f"genesieve.{_HOMES[name]}"), name)
