import pytest


@pytest.fixture
def small_batches(monkeypatch):
    """Cuts files into batches of some tens of rows."""
    monkeypatch.setattr("cumetrics.cli.reader.blocks.BLOCK_BYTES", 128)
    monkeypatch.setattr("cumetrics.cli.reader.columnar.BATCH_CELLS", 64)
