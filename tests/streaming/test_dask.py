import dataclasses
import os
import signal
import time

import cumetrics as cm
import numpy as np
import pandas as pd
import pytest

from ..python.samples import AUC, classified, many_classes, refused, warned
from .checks import assert_same

pytestmark = pytest.mark.heavy
POISSON = cm.Bootstrap(60, resampling="poisson")
CLASSES = ["ant", "bee", "cat"]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(1)
    labels, scores = classified(6000)
    classes, probabilities = many_classes(6000, 3)
    return pd.DataFrame(probabilities, columns=CLASSES).assign(
        y=labels,
        a=scores.astype("f4"),
        b=rng.random(6000),
        w=rng.random(6000),
        z=classes == 0,
        animal=np.array(CLASSES)[classes],
        user=rng.integers(200, size=6000).astype(str),
    )


@pytest.fixture(scope="module")
def split():
    dd = pytest.importorskip("dask.dataframe")
    # Uneven partitions, and two without rows.
    cuts = [0, 0, 10, 1500, 1500, 2000, 5000, 6000]
    return lambda table: dd.from_map(
        lambda start, stop: table[start:stop], cuts[:-1], cuts[1:], meta=table[:0]
    )


@pytest.fixture(scope="module")
def evaluate(split):
    from cumetrics.dask import evaluate

    return evaluate


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=3,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(params=["here", "cluster"])
def run(request, evaluate, split):
    client = request.getfixturevalue("client") if request.param == "cluster" else None
    return lambda task, table, *arguments, **options: evaluate(
        task, split(table), *arguments, client=client, **options
    )


def assert_nothing_is_left(client):
    def leftovers():
        import threading

        from cumetrics.dask._ranks import _RANKS

        return len(_RANKS) + sum(own.name == "cumetrics-rank" for own in threading.enumerate())

    deadline = time.monotonic() + 20
    while any(client.run(leftovers).values()) or any(client.has_what().values()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    "options", [{"metrics": ["f1", "log_loss"]}, {"ci": cm.DeLong()}, {"ci": POISSON}]
)
def test_binary(run, table, options):
    assert_same(run("binary", table, "y", "a", **options), cm.binary(table.y, table.a, **options))


def test_models_with_weights_slices_and_clusters(run, table):
    options = {"metrics": AUC, "ci": dataclasses.replace(POISSON, cluster="user")}
    both = run("binary", table, "y", ["a", "b"], weights="w", by=["z"], **options)
    options["ci"] = dataclasses.replace(POISSON, cluster=table.user)
    models = {"a": table.a, "b": table.b}
    assert_same(both, cm.compare("binary", table.y, models, weights=table.w, by=table.z, **options))


def test_groups(run, table):
    report = run("binary", table, "y", "a", group="user", metrics=["group_auc"])
    assert_same(report, cm.binary(table.y, table.a, group=table.user, metrics=["group_auc"]))


@pytest.mark.parametrize(
    ("task", "label", "score"),
    [
        ("multiclass", "animal", CLASSES),
        ("multiclass", "y", "z"),
        ("multilabel", ["y", "z"], ["a", "b"]),
        ("regression", "w", "b"),
        ("regression", ["w", "y"], ["b", "a"]),
    ],
)
def test_other_tasks(run, table, task, label, score):
    expected = getattr(cm, task)(table[label], table[score])
    assert_same(run(task, table, label, score), expected)


def test_bad_input_names_its_partition(run, table):
    with refused("^partition 4: y_score has 1 NaN value, the first at row 7"):
        run("binary", table.assign(a=table.a.mask(table.index == 1507)), "y", "a")
    with refused("score is 'c', which is not among the columns"):
        run("binary", table, "y", "c")
    with refused("weights must name columns"):
        run("binary", table, "y", "a", weights=table.w)


def test_partitions_that_disagree(run, table):
    labels = table.y.mask((table.index >= 5000) & (table.y == 0), -1)
    with refused("^partition 6: .*only one label can be the negative one"):
        run("binary", table.assign(y=labels), "y", "a")


def test_warnings_reach_the_caller(run, table):
    with warned("roc_auc is nan") as record:
        run("binary", table.assign(y=1), "y", "a", metrics=AUC)
    assert record[0].filename == __file__


def test_parquet_files_keep_their_numbers(evaluate, table, tmp_path):
    import dask.dataframe as dd

    dd.from_pandas(table.assign(a=table.a.mask(table.index == 5999)), 12).to_parquet(tmp_path)
    with refused("^partition 11: "):
        evaluate("binary", dd.read_parquet(tmp_path), "y", "a")


def test_the_current_client_is_used_and_left_clean(evaluate, split, table, client):
    here = os.getpid()

    def elsewhere(rows):
        assert os.getpid() != here
        return rows

    frame = split(table).map_partitions(elsewhere, meta=table[:0])
    with client.as_current():
        assert_same(evaluate("binary", frame, "y", "a"), cm.binary(table.y, table.a))
        with refused("f1"):
            evaluate("binary", frame.assign(a=frame.a * 9), "y", "a", metrics=["f1"])
    assert_nothing_is_left(client)


@pytest.mark.parametrize("moment", ["reading", "exchanging"])
def test_a_killed_worker_changes_nothing(evaluate, split, table, client, moment, tmp_path):
    workers, flag = client.run(os.getpid), tmp_path / "killed"
    victim = workers[max(workers)]

    def kill_once(rows):
        try:
            flag.touch(exist_ok=False)
        except FileExistsError:
            return rows
        os.kill(victim, signal.SIGKILL)
        return rows

    frame = split(table)
    if moment == "reading":
        frame = frame.map_partitions(kill_once, meta=table[:0])
    progress = (lambda fraction: fraction < 1 and kill_once(None)) if moment != "reading" else None
    options = {"metrics": AUC, "ci": cm.Bootstrap(600, resampling="poisson")}
    report = evaluate("binary", frame, "y", "a", client=client, progress=progress, **options)
    assert flag.exists()
    assert_same(report, cm.binary(table.y, table.a, **options))
    assert_nothing_is_left(client)
