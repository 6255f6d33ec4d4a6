"""However the rows are split, stored and brought together, the result is that of one call."""

import dataclasses
import functools
import itertools
import pickle
import tempfile
from pathlib import Path

import cumetrics as cm
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from .checks import assert_same, together

pytestmark = pytest.mark.filterwarnings("ignore::cumetrics.UndefinedMetricWarning")
many_examples = settings(max_examples=120, deadline=None)

METRICS = {
    "binary": [None, ["f1", "log_loss", "ece@10"], ["roc_auc", "eer", "best_f1", "break_even"]],
    "multiclass": [None, ["f1_macro", "accuracy", "f1"], ["roc_auc_ovo_macro", "log_loss"]],
    "multilabel": [None, ["f1_micro", "hamming_loss"], ["average_precision_micro", "roc_auc"]],
    "regression": [None, ["median_ae", "mae"], ["pearson", "r2", "d2_absolute_error"]],
}
NAMES = np.array(["dog", "cat", "eel", "bat"])


@pytest.fixture(autouse=True)
def unexpected_warnings_fail():
    """Small samples leave many values undefined."""


@dataclasses.dataclass
class Case:
    task: str
    truth: np.ndarray
    models: dict
    extras: dict
    options: dict
    cuts: list

    def _predictions(self, rows):
        models = {name: own[rows] for name, own in self.models.items()}
        return models.get("", models)

    def in_one_call(self):
        arguments = self.options | self.extras
        if "cluster" in arguments:
            arguments["ci"] = dataclasses.replace(arguments["ci"], cluster=arguments.pop("cluster"))
        function = getattr(cm, self.task)
        if "" not in self.models:
            function = functools.partial(cm.compare, self.task)
        return function(self.truth, self._predictions(slice(None)), **arguments)

    def batches(self):
        return [slice(*ends) for ends in itertools.pairwise([0, *self.cuts, len(self.truth)])]

    def accumulator(self, batches, acc=None):
        acc = acc or cm.Accumulator(self.task, **self.options)
        for rows in batches:
            extras = {name: own[rows] for name, own in self.extras.items()}
            acc.update(self.truth[rows], self._predictions(rows), **extras)
        return acc


@st.composite
def cases(draw, resampled=True):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    task, rows = pick(*METRICS), pick(40, 1, 3, 900)
    options, extras = {"metrics": pick(*METRICS[task])}, {}
    dtype, levels = pick("f4", "f2", "f8"), pick(1e6, 1, 20)
    names = pick([""], [""], ["a", "b"])

    def scores(signal):
        noisy = 0.7 * rng.random(signal.shape) + 0.3 * signal
        return (np.round(noisy * levels) / levels).astype(dtype)

    if task == "multiclass":
        truth = rng.integers(4, size=rows)
        if options["metrics"] == METRICS[task][1] and pick(False, True):
            models = {name: NAMES[rng.integers(4, size=rows)] for name in names}
            truth = NAMES[truth]
        else:
            models = {name: scores(np.eye(4)[truth]) for name in names}
            options["logits"] = True
    else:
        truth = rng.random((rows, 3) if task == "multilabel" else rows)
        truth = truth if task == "regression" else truth < 0.4
        models = {name: scores(truth) for name in names}
    if task == "binary" and pick(False, True):
        truth = NAMES[np.where(rng.random(rows) < 0.2, 2, truth)]
        options |= {"positive": "cat", "ignore": "eel"}
    if pick(False, True):
        extras["weights"] = rng.random(rows) * (rng.random(rows) < 0.9)
    if pick(False, False, True):
        extras["by"] = pick(NAMES, np.arange(4))[rng.integers(4, size=rows)]
    if task == "binary" and options["metrics"] is None and pick(False, True):
        extras["group"] = rng.integers(9, size=rows)

    kind = pick(None, "bootstrap", "clusters", "delong")
    if kind == "delong" and task == "binary" and "weights" not in extras:
        options |= {"ci": cm.DeLong(), "metrics": None}
    elif kind and resampled:
        options["ci"] = cm.Bootstrap(40, resampling=pick("poisson", "auto"), seed=pick(0, 7))
        if kind == "clusters":
            extras["cluster"] = rng.integers(30, size=rows)
    cuts = sorted(draw(st.lists(st.integers(0, rows), max_size=5)))
    return Case(task, truth, models, extras, options, cuts)


def pickled(acc):
    return pickle.loads(pickle.dumps(acc))


def saved(acc):
    with tempfile.TemporaryDirectory() as folder:
        acc.save(Path(folder, "state"))
        return cm.Accumulator.load(Path(folder, "state"))


@many_examples
@given(cases())
def test_any_split_into_batches_in_any_epoch(case):
    acc = case.accumulator(case.batches()[-1:])
    acc.compute()
    acc.reset()
    case.accumulator(case.batches()[:1], acc).compute()
    assert_same(case.accumulator(case.batches()[1:], acc).compute(), case.in_one_call())


@many_examples
@given(cases(), st.sampled_from([pickled, saved]))
def test_a_round_trip_after_every_batch(case, round_trip):
    acc = case.accumulator([])
    for batch in case.batches():
        acc = case.accumulator([batch], round_trip(acc))
    assert_same(round_trip(acc).compute(), case.in_one_call())


@many_examples
@given(cases(), st.data())
def test_any_tree_of_merges_in_order(case, data):
    parts = [case.accumulator([batch]) for batch in case.batches()]
    while len(parts) > 1:
        left = data.draw(st.integers(0, len(parts) - 2))
        parts[left].merge(parts.pop(left + 1))
    assert_same(parts[0].compute(), case.in_one_call())


@many_examples
@given(cases(resampled=False), st.data())
def test_merges_in_any_order(case, data):
    parts = [case.accumulator([batch]) for batch in data.draw(st.permutations(case.batches()))]
    assert_same(functools.reduce(cm.Accumulator.merge, parts).compute(), case.in_one_call())


@many_examples
@given(cases())
def test_any_number_of_ranks(case):
    expected = case.in_one_call()
    ranks = [case.accumulator([rows] * (rows.start < rows.stop)) for rows in case.batches()]
    for result in together(ranks):
        assert not isinstance(result, Exception)
        assert_same(result, expected)
