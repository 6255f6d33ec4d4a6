"""What only a real process shows: terminals, signals, pipes and imports."""

import os
import pty
import select
import signal
import subprocess
import sys
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from .running import EXAMPLE, EXAMPLE_LABEL, table

COMMAND = [sys.executable, "-m", "cumetrics"]
FLAGS = [*EXAMPLE_LABEL.split(), "--score", "logistic"]


def test_a_long_bootstrap_shows_progress_and_stops_quietly(tmp_path: Path) -> None:
    path = table(tmp_path, "y,s " + " ".join(f"{i % 3 // 2},{i % 9973}" for i in range(300_000)))
    flags = ["--label", "y", "--score", "s", "--metrics", "roc_auc", "--bootstrap", "2000000"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, "binary", str(path), *flags],
        stdout=subprocess.PIPE,
        stderr=terminal,
        # A test run in the background would otherwise pass on its ignored interrupts.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            shown = b""
            while b"%" not in shown:
                assert select.select([screen], [], [], 30)[0], shown
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=10)[0] == b""
            while select.select([screen], [], [], 0)[0]:
                shown += os.read(screen, 4096)
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert process.returncode == 130
    assert b"Traceback" not in shown and b"Interrupt" not in shown


def test_a_closed_pipe_is_quiet() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "metrics"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_input_may_be_a_pipe(name: str) -> None:
    command = [*COMMAND, "binary", name, *FLAGS]
    done = subprocess.run(command, input=EXAMPLE.read_bytes(), capture_output=True, check=True)
    assert b"roc_auc" in done.stdout


def imports(*arguments: str) -> set[str]:
    command = [sys.executable, "-X", "importtime", "-m", "cumetrics", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_the_reader_is_imported_only_to_read() -> None:
    assert "pyarrow" not in imports("info")


@pytest.mark.parametrize("form", ["tidy", "untidy", "parquet"])
def test_no_slow_import_is_made_in_vain(tmp_path: Path, form: str) -> None:
    path = tmp_path / "f"
    if form == "parquet":
        pq.write_table(pyarrow.csv.read_csv(EXAMPLE), path)
    else:
        path.write_text(EXAMPLE.read_text() + (",,\nbenign,1 000,0\n" if form == "untidy" else ""))
    found = imports("binary", str(path), *FLAGS)
    assert "pyarrow" in found and not found & {"pandas", "matplotlib", "jinja2"}


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs Linux's /proc")
def test_memory_does_not_grow_with_the_input() -> None:
    script = (
        "import sys; from cumetrics.cli import main; main(sys.argv[1:]);"
        "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"
    )
    flags = "binary - --label 1 --score 2 --metrics f1 --threads 2"

    def peak_kibibytes(rows: int) -> int:
        text = b"1,0.75\n0,0.25\n" * (rows // 2)
        command = [sys.executable, "-c", script, *flags.split()]
        out = subprocess.run(command, input=text, capture_output=True, check=True).stdout
        assert f"{rows:,} rows".encode() in out
        return int(out.split()[-1])

    assert peak_kibibytes(20_000_000) < peak_kibibytes(4_000_000) + 60_000
