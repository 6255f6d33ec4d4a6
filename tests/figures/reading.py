"""Samples to draw, and ways to read what was drawn."""

import base64
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np

# By falling score: a positive and a negative that tie, a positive, a negative.
LABELS, SCORES = [1, 0, 1, 0], [0.8, 0.8, 0.4, 0.2]

HOSTILE = [
    "<script>document.title='ran'</script>",
    "<img src=missing.png>",
    '"></td></style><b>&amp;',
    "$\\bad{$",
    "_under",
    "{{ 7 * 7 }}",
]


def scored(rows=300):
    rng = np.random.default_rng(0)
    labels = rng.random(rows) < 0.4
    return labels, 1 / (1 + np.exp(1 - 2 * labels - rng.standard_normal(rows)))


def class_scores(classes, rows=600):
    labels = np.arange(rows) % classes
    scores = np.random.default_rng(0).random((rows, classes))
    scores[np.arange(rows), labels] += 0.4
    return labels, scores / scores.sum(1, keepdims=True)


def curves(ax):
    """The points of the solid lines."""
    return [line.get_xydata() for line in ax.lines if line.get_linestyle() == "-"]


def dashed(ax):
    return [line.get_xydata().tolist() for line in ax.lines if line.get_linestyle() == "--"]


def dots(ax):
    return [line.get_xydata() for line in ax.lines if line.get_marker() == "o"]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def written(ax):
    return " ".join(text.get_text().replace("\n", " ") for text in ax.texts)


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


class Page(HTMLParser):
    """The tags, the table rows, the defined terms and the text inside each figure."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.rows, self.figures, self.terms = [], [], {}, {}
        self._texts, self._start, self._term = [], 0, None
        self.feed(html)
        self.text = "".join(self._texts)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        if tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td", "dt", "dd"):
            self._start = len(self._texts)
        elif tag == "img":
            image = ElementTree.fromstring(base64.b64decode(attributes["src"].partition(",")[2]))
            self.figures[attributes["alt"]] = [each.text for each in image.findall(".//{*}text")]

    def handle_endtag(self, tag):
        inner = "".join(self._texts[self._start :]) if tag in ("th", "td", "dt", "dd") else None
        if tag in ("th", "td"):
            self.rows[-1].append(inner)
        elif tag == "dt":
            self._term = inner
        elif tag == "dd":
            self.terms[self._term] = inner

    def handle_data(self, data):
        self._texts.append(data)
