"""Each task's labels and predictions, in the forms that the library takes."""

from argparse import Namespace

from ..inputs import Inputs
from .binary import BinaryTargets
from .multiclass import MulticlassTargets
from .multilabel import MultilabelTargets
from .targets import Targets

__all__ = ["Targets", "targets_for"]


def targets_for(args: Namespace, inputs: Inputs) -> Targets:
    labels, outputs = inputs.columns.labels, inputs.columns.outputs
    if args.command == "binary":
        return BinaryTargets(inputs.label, outputs, args.positive, args.ignore)
    if args.command == "multiclass":
        headings = inputs.headings(outputs)
        return MulticlassTargets(inputs.label, outputs, headings, args.classes, args.ignore)
    if args.command == "multilabel":
        return MultilabelTargets(labels, outputs, inputs.headings(labels), inputs.headings(outputs))
    return Targets(inputs.label, outputs)
