"""The `cumetrics` command. It reads files, calls the library and prints; it computes nothing."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

import cumetrics as cm

from .arguments import parse_arguments
from .messages import UsageError, say

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status: 2 for bad usage or input, 1 for other faults."""
    if argv is None:
        # The process is ours. Collecting the modules' cycles at exit is a tenth of a small run.
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        print(_run(sys.argv[1:] if argv is None else argv), flush=True)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes standard output again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (UsageError, cm.InputError) as error:
        say(f"error: {error}")
        return 2
    except (cm.BackendError, OSError) as error:
        say(f"error: {error}")
        return 1
    except MemoryError:
        say("error: out of memory")
        return 1
    except Exception as error:
        say(f"unexpected error: {type(error).__name__}: {error}")
        return 1
    return 0


def _run(argv: Sequence[str]) -> str:
    args = parse_arguments(argv)
    if args.command in ("info", "metrics"):
        from .describe import describe_catalog, describe_system

        if args.command == "info":
            return describe_system(args.json)
        return describe_catalog(args.task, args.json)
    from .evaluate import evaluate

    return evaluate(args)
