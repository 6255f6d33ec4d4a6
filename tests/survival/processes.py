"""Runs a script in a fresh interpreter, for what depends on the state of a whole process."""

import contextlib
import os
import signal
import subprocess
import sys
import textwrap

TIMEOUT_SECONDS = 120


def run_script(*parts, arguments=()):
    """What the script prints. Its own children end with it, even if they hang."""
    script = "\n".join(map(textwrap.dedent, parts))
    with subprocess.Popen(
        [sys.executable, "-c", script, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as child:
        try:
            out, err = child.communicate(timeout=TIMEOUT_SECONDS)
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            raise
    assert child.returncode == 0, err
    return out
