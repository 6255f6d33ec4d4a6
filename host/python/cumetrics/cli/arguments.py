"""The flags, their help, and the rules for combining them."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from . import values
from .messages import UsageError, quoted

_EXAMPLES = {
    "binary": [
        "binary results.csv --label diagnosis --positive malignant --score probability",
        "binary results.csv --label y --score old,new --delong",
        "binary results.parquet --label y --score p --bootstrap 2000 --cluster patient --json",
        "binary results.csv --label y --prediction predicted",
        "binary scores.txt --label 1 --score 2 --metrics roc_auc,eer,tpr_at_fpr@0.01",
        "binary --positives genuine.txt --negatives impostor.txt",
    ],
    "regression": [
        "regression prices.csv --label price --score estimate",
        "regression fold*.csv --label y --score ridge,forest --metrics rmse,r2 --bootstrap 2000",
    ],
    "info": ["info", "info --json"],
    "metrics": ["metrics", "metrics regression"],
}
_DELIMITERS = {"comma": ",", "tab": "\t", "semicolon": ";", "space": " ", "bar": "|"}
_DECIMALS = {"point": ".", "comma": ","}


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, examples: Sequence[str]) -> None:
        super().__init__(
            prog=prog,
            description=description,
            epilog="examples:" + "".join(f"\n  cumetrics {example}" for example in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        # argparse takes only -1 and -.5 for values; -1e-3 and -inf would pass for flags.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf)")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


_COMMANDS = {
    "binary": "Evaluate scores or predicted labels against two classes.",
    "regression": "Evaluate predictions of a number.",
    "info": "Show the version, backends, GPU, instruction set and threads.",
    "metrics": "List the metrics and their definitions.",
}


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    commands = "".join(f"\n  {name:12}{purpose}" for name, purpose in _COMMANDS.items())
    top = _Parser(
        "cumetrics",
        f"Exact metrics and confidence intervals for files of predictions.\n\ncommands:{commands}",
        [examples[0] for examples in _EXAMPLES.values()],
    )
    top.usage = "cumetrics COMMAND [--help] ..."
    top.add_argument("command", choices=_COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    command = top.parse_args(argv[:1]).command

    # A parser of its own, unlike a subparser, lets files and flags come in any order.
    parser = _Parser(f"cumetrics {command}", _COMMANDS[command], _EXAMPLES[command])
    parser.add_argument("--json", action="store_true", help="print strict JSON instead of tables")
    if command == "metrics":
        parser.add_argument("task", nargs="?", choices=["binary", "regression"])
    if command in ("info", "metrics"):
        return parser.parse_args(argv[1:], argparse.Namespace(command=command))

    parser.usage = f"cumetrics {command} FILE... --label COL --score COL[,COL...] [options]"
    _add_input(parser, command == "binary")
    _add_evaluation(parser, command == "binary")
    _add_intervals(parser, command == "binary")
    args = parser.parse_intermixed_args(argv[1:], argparse.Namespace(command=command))
    _check_combinations(parser, args)
    return args


def _add_input(parser: _Parser, binary: bool) -> None:
    group = parser.add_argument_group("input", "COL is a column's name, or its position from 1.")
    add = group.add_argument
    add("files", nargs="*", metavar="FILE", help="delimited text or Parquet, read end to end")
    add("--label", metavar="COL", help="the true class" if binary else "the true value")
    meaning = "scores, higher meaning positive" if binary else "predictions"
    add(
        "--score",
        metavar="COL[,COL...]",
        type=values.names,
        action="extend",
        help=f"{meaning}; several are models to compare",
    )
    if binary:
        add(
            "--prediction",
            metavar="COL[,COL...]",
            type=values.names,
            action="extend",
            help="predicted labels, in place of --score",
        )
        add(
            "--positives", metavar="FILE", help="the scores of the positive class, in place of FILE"
        )
        add("--negatives", metavar="FILE", help="the scores of the negative class")
        add("--positive", metavar="LABEL", help="needed unless labels are 0/1, -1/1 or true/false")
        add("--ignore", metavar="LABEL", help="leave out the rows that have this label")
    add("--weights", metavar="COL", help="a finite, non-negative weight for each row")
    add(
        "--missing",
        choices=["error", "drop"],
        default="error",
        help="what to do with rows that lack a value (default: error)",
    )
    add(
        "--delimiter",
        choices=_DELIMITERS,
        type=values.word_for(_DELIMITERS),
        help="default: worked out from the file",
    )
    add(
        "--decimal",
        choices=_DECIMALS,
        type=values.word_for(_DECIMALS),
        help="the decimal mark, where 1,234 or 1.234 leaves it in doubt",
    )
    add("--encoding", metavar="NAME", type=values.encoding, help="default: utf-8")


def _add_evaluation(parser: _Parser, binary: bool) -> None:
    add = parser.add_argument_group("evaluation").add_argument
    add(
        "--metrics",
        metavar="NAME[,NAME...]",
        type=values.names,
        action="extend",
        help="see `cumetrics metrics` (default: a useful set)",
    )
    if binary:
        add(
            "--threshold",
            metavar="T",
            type=values.number,
            help="positive where score >= T (default: 0.5 for probabilities, 0 for logits)",
        )
        add("--logits", action="store_true", help="the scores are logits")
    add("--backend", choices=["auto", "cpu", "cuda"], default="auto", help="default: auto")
    add("--threads", metavar="N", type=values.integer(1, 2**31), help="default: every core")


def _add_intervals(parser: _Parser, binary: bool) -> None:
    add = parser.add_argument_group("confidence intervals").add_argument
    add(
        "--bootstrap", metavar="N", type=values.integer(1, 2**63), help="intervals from N resamples"
    )
    if binary:
        add("--delong", action="store_true", help="DeLong's interval and paired test for roc_auc")
        add("--stratified", action="store_true", help="keep the size of each class fixed")
    add("--level", metavar="P", type=values.level, help="default: 0.95")
    add("--method", choices=["bca", "percentile", "basic"], help="the kind of bootstrap interval")
    add("--resampling", choices=["auto", "multinomial", "poisson"], help="default: auto")
    add("--cluster", metavar="COL", help="resample the rows that share an id together")
    add("--seed", metavar="S", type=values.integer(0, 2**64), help="default: 0")


def _check_combinations(parser: _Parser, args: argparse.Namespace) -> None:
    def given(name: str) -> bool:
        value = getattr(args, name, None)
        return value is not None and value is not False

    for name, partner in [
        ("positives", "negatives"),
        ("negatives", "positives"),
        *((name, "bootstrap") for name in ("method", "resampling", "stratified", "cluster")),
    ]:
        if given(name) and not given(partner):
            parser.error(f"--{name} needs --{partner}")
    if given("level") and not (given("bootstrap") or given("delong")):
        parser.error(
            "--level needs " + ("--delong or " if "delong" in args else "") + "--bootstrap"
        )
    for name, others in {
        "delong": ["bootstrap"],
        "prediction": ["score", "threshold", "logits", "delong", "positives"],
        "positives": ["label", "positive", "ignore"],
    }.items():
        for other in filter(given, others if given(name) else []):
            parser.error(f"--{name} and --{other} cannot be used together")
    if given("positives") and args.files:
        parser.error("give either FILE or --positives and --negatives")
    if not given("positives") and not args.files:
        parser.error("name a file to read")
    models = args.score or getattr(args, "prediction", None) or []
    if len(set(models)) < len(models):
        parser.error(f"the column {quoted(max(models, key=models.count))} is given twice")
    args.delimiter, args.decimal = _DELIMITERS.get(args.delimiter), _DECIMALS.get(args.decimal)
