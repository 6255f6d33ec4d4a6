import copy
import io
import pickle
from pathlib import Path

import cumetrics as cm
import pytest

from ..python.samples import AUC, LABELS, SCORES, classified, exactly, refused
from .checks import assert_same, filled, torchrun

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(scope="module")
def torchmetrics():
    return pytest.importorskip("torchmetrics")


@pytest.fixture(scope="module")
def make(torchmetrics):
    from cumetrics.torch import Metric

    return lambda metrics=AUC, **options: Metric("binary", metrics, **options)


@pytest.fixture(scope="module")
def batches(torch):
    labels, scores = map(torch.tensor, classified(1000))
    return list(zip(scores.split(300), labels.split(300), strict=True))


@pytest.fixture(scope="module")
def expected():
    return cm.binary(*classified(1000))


def test_three_ranks_of_gloo(torchmetrics):
    assert len(torchrun(3, Path(__file__).with_name("ranks_program.py")).split()) == 6


def test_one_rank_of_nccl(gpu, torch, tmp_path, monkeypatch):
    if not (torch.cuda.is_available() and torch.distributed.is_nccl_available()):
        pytest.skip("this build of PyTorch has no NCCL")
    from cumetrics.torch import compute

    monkeypatch.setenv("NCCL_SOCKET_IFNAME", "lo")
    torch.distributed.init_process_group(
        "nccl", (tmp_path / "store").as_uri(), world_size=1, rank=0
    )
    try:
        batch = [torch.tensor(own, device="cuda") for own in (LABELS, SCORES)]
        assert compute(filled("binary", batch, metrics=AUC))["roc_auc"] == 5 / 8
    finally:
        torch.distributed.destroy_process_group()


def test_without_a_process_group_compute_is_local(torch):
    from cumetrics.torch import compute

    report = compute(filled("binary", (LABELS, SCORES)), ci=cm.DeLong())
    assert_same(report, cm.binary(LABELS, SCORES, ci=cm.DeLong()))


def test_forward_gives_the_batch_and_compute_the_epoch(torch, make, batches, expected):
    metric = make()
    for scores, labels in batches:
        assert metric(scores, labels).item() == cm.binary(labels, scores)["roc_auc"]
    value = metric.compute()
    assert (value.dtype, value.shape, value.item()) == (torch.float64, (), expected["roc_auc"])
    assert metric.update_count == 4
    assert metric.report(ci=cm.DeLong()).interval("roc_auc")[0] < value
    metric.reset()
    assert (metric.update_called, metric.accumulator.rows) == (False, 0)


def test_several_values_are_a_dict(make):
    several, models = make(["roc_auc", "f1"]), make()
    assert {name: float(own) for name, own in several(SCORES, LABELS).items()} == {
        "roc_auc": 5 / 8,
        "f1": 1 / 2,
    }
    assert list(models({"a": SCORES, "b": LABELS}, LABELS)) == ["a/roc_auc", "b/roc_auc"]


def test_without_other_ranks_update_raises(make):
    metric = make()
    with refused("batch 0: y_score has 1 NaN"):
        metric.update([float("nan")], [1])
    assert metric(SCORES, LABELS) == metric.compute() == 5 / 8


def test_a_collection_keeps_the_states_apart(torchmetrics, make, batches, expected):
    theirs = torchmetrics.classification.BinaryAUROC()
    collection = torchmetrics.MetricCollection(
        {"a": make(), "b": make(positive=0), "c": make(["f1", "mcc"]), "d": theirs}
    ).clone(prefix="val_")
    for _ in range(2):
        collection.reset()
        for batch in batches:
            collection.update(*batch)
    auc = expected["roc_auc"]
    wanted = {"a": auc, "b": 1 - auc, "f1": expected["f1"], "mcc": expected["mcc"], "d": auc}
    values = {name[4:]: own.item() for name, own in collection.compute().items()}
    assert values == pytest.approx(wanted)


def test_a_compute_group_given_by_hand_is_refused(torchmetrics, make):
    both = torchmetrics.MetricCollection({"a": make(), "b": make()}, compute_groups=[["a", "b"]])
    both.update(SCORES, LABELS)
    with refused("compute_groups"):
        both.compute()


def test_copies_go_on_alone(torch, make, batches, expected):
    def through_state_dict(metric):
        assert not metric.state_dict()
        metric.persistent(True)
        torch.save(torch.nn.Sequential(metric).state_dict(), file := io.BytesIO())
        model = torch.nn.Sequential(make())
        model.load_state_dict(torch.load(io.BytesIO(file.getvalue())))
        return model[0]

    def merged(metric):
        (other := make()).merge_state(metric)
        return other

    metric = make()
    metric(*batches[0])
    for duplicate in (
        type(metric).clone,
        copy.deepcopy,
        lambda own: pickle.loads(pickle.dumps(own)),
        through_state_dict,
        merged,
    ):
        other = duplicate(metric).to("cpu").half()
        for batch in batches[1:]:
            other.update(*batch)
        assert (other.compute().item(), other.update_count) == (expected["roc_auc"], 4)
        assert metric.accumulator.rows == 300


def test_values_are_on_the_metrics_device(make):
    assert make().to("meta")(SCORES, LABELS).device.type == "meta"


@pytest.mark.filterwarnings("ignore")
def test_lightning_logs_it(torch, torchmetrics, make, batches, expected, tmp_path):
    lightning = pytest.importorskip("lightning")

    class Module(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.ones(()))
            self.train_auc, self.auc, self.many = make(), make(), make(["mcc", "eer"])
            self.collection = torchmetrics.MetricCollection(
                {"f1": make("f1"), "brier": make("brier")}
            )

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), lr=0)

        def training_step(self, batch):
            self.train_auc(batch[0] * self.weight, batch[1])
            self.log("train", self.train_auc, on_step=True, on_epoch=True)
            return self.weight * 1

        def validation_step(self, batch):
            for metric in (self.auc, self.many, self.collection):
                metric.update(*batch)
            self.log("auc", self.auc)
            self.log_dict(self.collection)

        def on_validation_epoch_end(self):
            self.log_dict(self.many.compute())
            self.many.reset()

    trainer = lightning.Trainer(
        accelerator="cpu",
        max_epochs=2,
        logger=False,
        enable_progress_bar=False,
        default_root_dir=tmp_path,
    )
    loader = torch.utils.data.DataLoader(batches, batch_size=None)
    trainer.fit(Module(), loader, loader)
    logged = {name: own.item() for name, own in trainer.callback_metrics.items()}
    assert logged["auc"] == logged["train_epoch"] == exactly(expected["roc_auc"])
    assert logged["train_step"] == exactly(cm.binary(*batches[-1][::-1])["roc_auc"])
    assert (logged["f1"], logged["brier"]) == exactly((expected["f1"], expected["brier"]))
    assert logged["mcc"] == pytest.approx(expected["mcc"])
