"""The page in headless Chromium, served from this process so that every request is seen."""

import html
import json
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cumetrics as cm
import numpy as np
import pytest

from .reading import HOSTILE, class_scores, scored

pytestmark = pytest.mark.heavy

# The page may run no script, so an outer one frames it and reports on it.
OUTER = """<!DOCTYPE html><link rel="icon" href="data:,"><pre></pre>
<iframe src="page" width="1280" height="800" onload="
  const page = this.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  document.querySelector('pre').textContent = JSON.stringify({
    title: page.title,
    tags: all('body *').map((each) => each.localName),
    names: all('th, caption, dt, dd').map((each) => each.textContent),
    figures: all('img').map((each) => each.naturalWidth),
    fetched: this.contentWindow.performance.getEntriesByType('resource').map((each) => each.name),
    overflows: all('html, .cm-scroll').some((each) => each.scrollWidth > each.clientWidth),
  })"></iframe>"""


@pytest.fixture
def opened(tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        pytest.skip("Chromium is not installed")
    pages, requests = {"/": OUTER}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

    def open_page(page):
        # Without its policy, the page has to be harmless by itself.
        pages["/page"], removed = re.subn(r'<meta http-equiv="Content-Security[^>]*>', "", page)
        assert removed == 1
        command = [
            *(browser, "--headless", "--no-sandbox", "--disable-gpu", "--no-proxy-server"),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--user-data-dir={tmp_path}",
            "--dump-dom",
            f"http://127.0.0.1:{server.server_port}/",
        ]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        seen = json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", dom, re.S)[1]))
        assert requests == ["/", "/page"] and seen["fetched"] == []
        assert seen["figures"] and all(seen["figures"])
        return seen

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield open_page
        server.shutdown()


def test_hostile_names_stay_text(opened):
    labels, scores = class_scores(6)
    names = np.array(HOSTILE)
    models = dict.fromkeys(HOSTILE[:3], scores)
    both = cm.compare("multiclass", names[labels], models, classes=names, by=np.repeat(names, 100))
    title = "</title>" + HOSTILE[0]
    seen = opened(both.to_html(title, {HOSTILE[1]: HOSTILE[2]}))
    assert seen["title"] == title and set(HOSTILE) <= set(seen["names"])
    assert not {"script", "b"} & set(seen["tags"]) and len(seen["figures"]) == 9


@pytest.mark.filterwarnings("ignore::cumetrics.UndefinedMetricWarning")
@pytest.mark.parametrize(("task", "figures"), [("binary", 8), ("multiclass", 6), ("regression", 2)])
def test_the_figures_load_and_the_tables_fit(opened, task, figures):
    labels, scores = class_scores(20) if task == "multiclass" else scored()
    if task == "binary":
        models = {"北京": scores, "b": scores.round(1)}
        result = cm.compare(task, labels, models, by=["x", "y"] * 150, ci=cm.Bootstrap(100))
    else:
        result = getattr(cm, task)(labels, scores, ci=cm.Bootstrap(100))
    seen = opened(result.to_html())
    assert len(seen["figures"]) == figures and not seen["overflows"]
    assert ("北京" in seen["names"]) == (task == "binary")
