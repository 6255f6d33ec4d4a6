"""A result as HTML. Importing this package imports Jinja."""

from .render import notebook_html, page_html

__all__ = ["notebook_html", "page_html"]
