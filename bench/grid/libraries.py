"""Other libraries' calls, given every core and data in the form that suits them best."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import cumetrics as cm
import numpy as np
from harness.timing import Call

from .inputs import Data

RECIPE = "NumPy recipe"


class Rival(NamedTuple):
    """`prepare` does the imports and conversions, which are not timed, and returns the call."""

    name: str
    prepare: Callable[[Data], Call]
    takes_weights: bool = False


def recipe(function: Callable[[Data], float], *, reads_bits: bool = False) -> Rival:
    return Rival(
        RECIPE, lambda data: partial(function, data if reads_bits else data.widened()), True
    )


def _of_arrays(name: str, module: str, call: Callable[[Any, Data], Any]) -> Rival:
    def prepare(data: Data) -> Call:
        return partial(call, importlib.import_module(module), data.widened())

    return Rival(name, prepare, True)


def _by_name(name: str, module: str, function: str, weights: str, **options: Any) -> Rival:
    def call(library: Any, data: Data) -> Any:
        return getattr(library, function)(
            data.truth, data.predicted, **{weights: data.weights}, **options
        )

    return _of_arrays(name, module, call)


def scikit_learn(function: str, **options: Any) -> Rival:
    return _by_name("scikit-learn", "sklearn.metrics", function, "sample_weight", **options)


def scikit_learn_f1() -> Rival:
    def call(library: Any, data: Data) -> Any:
        return library.f1_score(data.truth, data.predicted >= 0.5, sample_weight=data.weights)

    return _of_arrays("scikit-learn", "sklearn.metrics", call)


def scors(function: str) -> Rival:
    return _by_name("scors", "scors", function, "weights")


def rapidstats(call: Callable[[Any, Data], Any], *, takes_weights: bool = True) -> Rival:
    return _of_arrays("rapidstats", "rapidstats", call)._replace(takes_weights=takes_weights)


def torchmetrics(function: str, *arguments: Any, checks: bool = True) -> Rival:
    """`checks`: it has input checks, which are turned off."""

    def prepare(data: Data) -> Call:
        import torch

        functional = importlib.import_module("torchmetrics.functional")
        torch.set_num_threads(cm.info()["threads"])
        wide = data.widened()
        tensors = [torch.from_numpy(array) for array in (wide.predicted, wide.truth)]
        call = getattr(functional.classification if checks else functional, function)
        return partial(call, *tensors, *arguments, **({"validate_args": False} if checks else {}))

    return Rival("torchmetrics", prepare)


def polars_ds(expression: Callable[[Any], Any]) -> Rival:
    """`expression` receives the module; the columns are "y" and "p"."""

    def prepare(data: Data) -> Call:
        import polars

        query = expression(importlib.import_module("polars_ds"))
        wide = data.widened()
        frame = polars.DataFrame({"y": wide.truth, "p": wide.predicted})
        return lambda: frame.select(query).item()

    return Rival("polars-ds", prepare)


def xgboost_call(data: Data, metric: str, device: str = "cpu") -> Call:
    """XGBoost evaluates only its own models, so this one has no trees and the scores as margin."""
    import xgboost

    features = np.zeros((len(data.truth), 1), np.float32)
    matrix = xgboost.DMatrix(features, data.truth, weight=data.weights, base_margin=data.predicted)
    settings = {"objective": "reg:squarederror", "eval_metric": metric, "device": device}
    booster = xgboost.train(settings, matrix, 0)
    power = 2 if metric == "rmse" else 1
    return lambda: float(booster.eval(matrix).rpartition(":")[2]) ** power


def xgboost(metric: str) -> Rival:
    """Its "rmse" is squared."""
    return Rival("XGBoost", lambda data: xgboost_call(data.widened(), metric), True)
