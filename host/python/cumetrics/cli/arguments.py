"""The flags, and the rules for combining them."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from . import values
from .help import COLUMN_HELP, COMMANDS, EXAMPLES, INPUT_HELP
from .messages import UsageError, quoted

_DELIMITERS = {"comma": ",", "tab": "\t", "semicolon": ";", "space": " ", "bar": "|"}
_DECIMALS = {"point": ".", "comma": ","}
_COLUMNS = "COL[,COL...]"
_LIST: dict[str, Any] = {"type": values.names, "action": "extend"}
_JSON: dict[str, Any] = {"action": "store_true", "help": "print strict JSON instead of tables"}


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


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    commands = "".join(f"\n  {name:12}{purpose}" for name, purpose in COMMANDS.items())
    top = _Parser(
        "cumetrics",
        f"Exact metrics and confidence intervals for files of predictions.\n\ncommands:{commands}",
        [examples[0] for examples in EXAMPLES.values()],
    )
    top.usage = "cumetrics COMMAND [--help] ..."
    top.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    command = top.parse_args(argv[:1]).command

    # A parser of its own, unlike a subparser, lets files and flags come in any order.
    parser = _Parser(f"cumetrics {command}", COMMANDS[command], EXAMPLES[command])
    if command == "metrics":
        parser.add_argument("task", nargs="?", choices=COLUMN_HELP)
    if command in ("info", "metrics"):
        parser.add_argument("--json", **_JSON)
        return parser.parse_args(argv[1:], argparse.Namespace(command=command))

    label = _COLUMNS if command == "multilabel" else "COL"
    parser.usage = f"cumetrics {command} FILE... --label {label} --score {_COLUMNS} [options]"
    _add_input(parser, command)
    _add_evaluation(parser, command)
    _add_intervals(parser, command)
    _add_output(parser)
    args = parser.parse_intermixed_args(argv[1:], argparse.Namespace(command=command))
    _check_combinations(parser, args)
    return args


def _add_input(parser: _Parser, task: str) -> None:
    add = parser.add_argument_group("input", INPUT_HELP).add_argument
    add("files", nargs="*", metavar="FILE", help="files or patterns, read end to end; - is stdin")
    label, score, prediction = COLUMN_HELP[task]
    if task == "multilabel":
        add("--label", metavar=_COLUMNS, help=label, **_LIST)
    else:
        add("--label", metavar="COL", help=label)
    add("--score", metavar=_COLUMNS, help=score, **_LIST)
    if prediction:
        add("--prediction", metavar=_COLUMNS, help=prediction, **_LIST)
    add("--labels", metavar="FILE", help="a second file, which holds the --label column")
    add("--key", metavar="COL", help="pair the rows of --labels by this id (default: by position)")
    if task == "multiclass":
        meaning = "the labels of the --score columns in order, or every class of --prediction"
        add("--classes", metavar="LABEL[,LABEL...]", help=meaning, **_LIST)
    if task == "binary":
        add(
            "--positives", metavar="FILE", help="the scores of the positive class, in place of FILE"
        )
        add("--negatives", metavar="FILE", help="the scores of the negative class")
        add("--positive", metavar="LABEL", help="needed unless labels are 0/1, -1/1 or true/false")
        add("--group", metavar="COL", help="each row's group, for group_auc")
    if task in ("binary", "multiclass"):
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
    add("--no-header", action="store_true", help="the first row is data, though it is all words")


def _add_evaluation(parser: _Parser, task: str) -> None:
    add = parser.add_argument_group("evaluation").add_argument
    meaning = "see `cumetrics metrics` (default: a useful set)"
    add("--metrics", metavar="NAME[,NAME...]", help=meaning, **_LIST)
    add(
        "--by", metavar=_COLUMNS, help="also evaluate each slice of rows with equal values", **_LIST
    )
    if task in ("binary", "multilabel"):
        add(
            "--threshold",
            metavar="T",
            type=values.number,
            help="positive where score >= T (default: 0.5 for probabilities, 0 for logits)",
        )
    if task != "regression":
        add("--logits", action="store_true", help="the scores are logits")
    add("--backend", choices=["auto", "cpu", "cuda"], default="auto", help="default: auto")
    add("--threads", metavar="N", type=values.integer(1, 2**31), help="default: every core")


def _add_intervals(parser: _Parser, task: str) -> None:
    add = parser.add_argument_group("confidence intervals").add_argument
    add(
        "--bootstrap", metavar="N", type=values.integer(1, 2**63), help="intervals from N resamples"
    )
    if task == "binary":
        add("--delong", action="store_true", help="DeLong's interval and paired test for roc_auc")
    if task in ("binary", "multiclass"):
        add("--stratified", action="store_true", help="keep the size of each class fixed")
    add("--level", metavar="P", type=values.level, help="default: 0.95")
    add("--method", choices=["bca", "percentile", "basic"], help="the kind of bootstrap interval")
    add("--resampling", choices=["auto", "multinomial", "poisson"], help="default: auto")
    add("--cluster", metavar="COL", help="resample the rows that share an id together")
    add("--seed", metavar="S", type=values.integer(0, 2**64), help="default: 0")


def _add_output(parser: _Parser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--json", **_JSON)
    add("--plot", metavar="PATH", type=values.picture, help="draw the figures: .png, .svg or .pdf")
    add("--report", metavar="PATH", help="write one HTML page of the tables, figures and method")


def _check_combinations(parser: _Parser, args: argparse.Namespace) -> None:
    def given(name: str) -> bool:
        value = getattr(args, name, None)
        return value is not None and value is not False

    for name, partner in [
        ("positives", "negatives"),
        ("negatives", "positives"),
        ("key", "labels"),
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
        "prediction": ["score", "threshold", "logits", "delong", "positives", "group"],
        "positives": ["label", "labels", "positive", "ignore"],
    }.items():
        for other in filter(given, others if given(name) else []):
            parser.error(f"--{name} and --{other} cannot be used together")
    if given("positives") and args.files:
        parser.error("give either FILE or --positives and --negatives")
    if not given("positives") and not args.files:
        parser.error("name a file to read, or - for standard input")
    for name in ("label", "score", "prediction", "by", "classes"):
        names = vars(args).get(name)
        if isinstance(names, list) and len(set(names)) < len(names):
            noun = "label" if name == "classes" else "column"
            parser.error(f"the {noun} {quoted(max(names, key=names.count))} is given twice")
    args.delimiter, args.decimal = _DELIMITERS.get(args.delimiter), _DECIMALS.get(args.decimal)
