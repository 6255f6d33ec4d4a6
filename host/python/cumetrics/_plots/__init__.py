"""Figures of one report or several. Importing this package imports matplotlib."""

from .figures import plot, save_plots, svg_figures

__all__ = ["plot", "save_plots", "svg_figures"]
