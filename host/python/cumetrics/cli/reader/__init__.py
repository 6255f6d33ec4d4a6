"""Reads chosen columns of delimited text and Parquet into NumPy arrays, with PyArrow."""

from .arrays import Categories
from .dataset import Dataset, limit_threads
from .notation import is_missing
from .source import Column, TextOptions, folded

__all__ = [
    "Categories",
    "Column",
    "Dataset",
    "TextOptions",
    "folded",
    "is_missing",
    "limit_threads",
]
