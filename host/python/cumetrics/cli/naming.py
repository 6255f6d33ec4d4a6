"""Picks the columns that --label and --score leave out, where their names leave no doubt."""

import re
from collections.abc import Collection
from dataclasses import replace

from .messages import listed
from .reader import Column, Source, squeezed


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Whole names that can mean only one thing, `squeezed`.
TRUTHS = _set(
    "label labels y ytrue truey ytest target targets truth groundtruth gt gold goldlabel true "
    "truelabel truelabels trueclass truevalue actual actuallabel actualclass actualvalue observed"
)
_SCORES = _set(
    "score scores yscore yscores prob probs proba probability probabilities yprob yproba predprob "
    "predproba ypredprob ypredproba predictedprobability"
)
_PREDICTIONS = _set("pred preds prediction predictions predicted ypred yhat predictedvalue")
_PREDICTED_LABELS = _set("predlabel predlabels predclass predictedlabel predictedclass")
OUTPUTS = _SCORES | _PREDICTIONS | _PREDICTED_LABELS

# Words that make a column a rival.
_SURE_TRUTH_WORDS = _set("true truth actual gold gt observed")
_TRUTH_WORDS = _SURE_TRUTH_WORDS | _set("label labels y target targets class outcome diagnosis")
_PREDICTION_WORDS = _set("pred preds prediction predictions predicted hat yhat guess output")
_OUTPUT_WORDS = _PREDICTION_WORDS | _set(
    "score scores prob probs proba probability probabilities p logit logits confidence conf "
    "likelihood similarity distance risk estimate forecast fitted"
)


def pick(source: Source, wanted: Column, task: str, taken: Collection[int], alone: bool) -> Column:
    """The column for `wanted`, which has no name. It may be one of the source's matrices.

    `taken` are the columns that other flags name. `alone` means that the file holds nothing else
    of use, so that its only other column will do, whatever its name.
    """
    names = source.header or [str(i + 1) for i in range(source.width)]
    matrix_of = {own: name for name, columns in source.matrices.items() for own in columns}
    free = list(dict.fromkeys(matrix_of.get(n, n) for i, n in enumerate(names) if i not in taken))
    is_label = wanted.flag == "--label"
    takes_matrix = task == "multilabel" or (task == "multiclass" and not is_label)
    if alone and len(free) == 1:
        rivals, sure = free, True
    else:
        rivals = [n for n in free if (_may_be_truth(n) if is_label else _may_be_output(n))]
        if task == "multiclass" and not is_label:
            # One number a row, such as the top label's confidence, is of no use to this task.
            rivals = [n for n in rivals if n in source.matrices or _may_be_predicted_label(n)]
        sure = len(rivals) == 1 and squeezed(rivals[0]) in wanted.usual
    if sure and rivals[0] in source.matrices:
        sure = takes_matrix
    elif sure and task == "multilabel":
        sure = alone and len(free) == 1
    if not sure:
        either = not is_label and task.startswith("multi")
        flags = "--score or --prediction" if either else wanted.flag
        doubt = f"{listed(rivals)} could each be meant; " if len(rivals) > 1 else ""
        raise source.refusal(f"{doubt}say which column to read with {flags}")

    (name,) = rivals
    hard = task == "multiclass" or (task == "binary" and squeezed(name) in _PREDICTED_LABELS)
    if hard and not is_label and name not in source.matrices:
        wanted = replace(wanted, flag="--prediction", numeric=False)
    return replace(wanted, name=None if source.width == 1 else name)


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def _may_be_output(name: str) -> bool:
    return squeezed(name).rstrip("0123456789") in OUTPUTS or bool(_words(name) & _OUTPUT_WORDS)


def _may_be_predicted_label(name: str) -> bool:
    return squeezed(name) not in _SCORES and (
        squeezed(name).rstrip("0123456789") in OUTPUTS - _SCORES
        or bool(_words(name) & _PREDICTION_WORDS)
    )


def _may_be_truth(name: str) -> bool:
    words = _SURE_TRUTH_WORDS if _may_be_output(name) else _TRUTH_WORDS
    return squeezed(name).rstrip("0123456789") in TRUTHS or bool(_words(name) & words)
