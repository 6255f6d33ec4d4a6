"""Reads chosen columns of files in batches of NumPy arrays, with PyArrow."""

from .arrays import Categories
from .batch import Batch
from .column import Column, folded, lookalikes, squeezed
from .dataset import Dataset, limit_threads
from .notation import is_missing
from .source import Source, TextOptions
from .streams import STANDARD_INPUT

__all__ = [
    "STANDARD_INPUT",
    "Batch",
    "Categories",
    "Column",
    "Dataset",
    "Source",
    "TextOptions",
    "folded",
    "is_missing",
    "limit_threads",
    "lookalikes",
    "squeezed",
]
