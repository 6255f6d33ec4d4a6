import datetime
import pickle
import signal

import cumetrics as cm
import numpy as np
import pytest

from ..python.samples import LABELS, SCORES, classified, refused
from .checks import assert_same, filled


@pytest.fixture
def path(tmp_path):
    filled("binary", (LABELS, SCORES)).save(tmp_path / "state")
    return tmp_path / "state"


def test_every_truncation_is_refused(path):
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with refused("checkpoint"):
            cm.Accumulator.load(path)


def test_every_changed_byte_is_refused(path):
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with refused("checkpoint"):
            cm.Accumulator.load(path)


@pytest.mark.parametrize("content", [b"label,score\n1,0.5\n" * 9, pickle.dumps(list(range(99)))])
def test_a_foreign_file_is_refused(path, content):
    path.write_bytes(content)
    with refused("not a .*checkpoint"):
        cm.Accumulator.load(path)


def test_a_missing_file_or_folder_is_an_os_error(path):
    with pytest.raises(FileNotFoundError):
        cm.Accumulator.load(path.with_name("absent"))
    with pytest.raises(FileNotFoundError):
        cm.Accumulator.load(path).save(path.with_name("absent") / "state")


def test_a_save_that_fails_midway_leaves_the_old_file(path):
    resource = pytest.importorskip("resource")
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    larger, before = filled("binary", classified(100_000)), path.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            larger.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_keys_keep_their_types(path):
    days = np.array(["2024-01-02", "2024-01-01"] * 2, "M8[D]")
    acc = cm.Accumulator("regression", metrics=["mae"])
    acc.update(LABELS, SCORES, by=(days, [True, True, False, False], ["NA"] * 4))
    acc.save(path)
    report = cm.Accumulator.load(path).compute()
    assert next(iter(report.slices)) == (datetime.date(2024, 1, 1), False, "NA")
    assert_same(report, acc.compute())
