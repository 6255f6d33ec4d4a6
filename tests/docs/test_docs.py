import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_the_metrics_page_matches_the_catalog():
    script = runpy.run_path(str(ROOT / "scripts" / "write_catalog.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()


@pytest.mark.filterwarnings("error::cumetrics.UndefinedMetricWarning")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_snippets_run(page):
    snippets = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    names = {}
    exec("\n".join(snippets), names)
    assert len(names["report"]) > 0
