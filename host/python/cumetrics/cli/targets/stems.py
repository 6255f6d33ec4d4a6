"""Column names without what they all share, so that p_cat and p_dog become cat and dog."""

from collections.abc import Iterable, Iterator, Sequence


def _shared_length(names: Iterable[str]) -> int:
    """How many letters they all begin with."""
    shared = (len(set(map(str.lower, letters))) == 1 for letters in zip(*names, strict=False))
    return [*shared, False].index(False)


def stems(names: Sequence[str]) -> Iterator[list[str]]:
    """The names, and then what is left of them without a prefix or suffix that they all share."""
    prefix, suffix = _shared_length(names), _shared_length(name[::-1] for name in names)
    for start in range(prefix + 1):
        for end in range(suffix + 1):
            yield [name[start : len(name) - end] for name in names]
