"""The README and the pages of docs/ say what the product does."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from cumetrics.cli import main

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
HEAVY = re.compile(r"\b(torch|lightning|dask|jax)\b")


def snippets(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```(?:{language})\n(.*?)^```", text, re.S | re.M)


def python_programs():
    """A page's snippets in order: those that need only the package, and then all of them."""
    for page in PAGES:
        every = snippets(page, "python|py")
        light = [snippet for snippet in every if not HEAVY.search(snippet)]
        if light:
            strict = pytest.mark.filterwarnings("error::cumetrics.UndefinedMetricWarning")
            yield pytest.param(light, id=page.name, marks=strict)
        if light != every:
            yield pytest.param(every, id=f"{page.name}, whole", marks=pytest.mark.heavy)


def commands():
    for page in PAGES:
        for line in "".join(snippets(page, "sh")).replace("\\\n", " ").splitlines():
            if re.match(r"(\S*/)?cumetrics ", line):
                arguments = shlex.split(line, comments=True)[1:]
                yield pytest.param(arguments, id=f"{page.name}: {' '.join(arguments[:2])}")


def test_the_metrics_page_matches_the_catalog():
    script = runpy.run_path(str(ROOT / "scripts" / "write_catalog.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()


@pytest.mark.parametrize("program", list(python_programs()))
def test_the_python_snippets_run(files, arrays, program):
    source, names = "\n".join(program), {"__name__": "snippet", **arrays}
    for package in set(HEAVY.findall(source)):
        names[package] = pytest.importorskip(package)
    if "dask" in names:
        pytest.importorskip("dask.dataframe")
    exec(source, names)


@pytest.mark.parametrize("arguments", list(commands()))
def test_the_commands_run(files, capsys, arguments):
    if "--prediction" in arguments:
        Path("hard labels.csv").replace("results.csv")
    assert main(arguments) == 0, capsys.readouterr().err
    assert capsys.readouterr().out
