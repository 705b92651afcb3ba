"""Lays the HTML report of `audit` out in Chromium, wide and narrow. The jobs are synthetic."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("PRUNELINT_BINARY", ROOT / "build" / "prunelint"))
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
OFFLINE = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
]
# A frame gives the report any width, and the page around it writes down what it sees there.
FRAME = """<iframe style="width: {width}px; height: 900px; border: 0" srcdoc="{report}" onload="
  const page = this.contentDocument;
  const boxes = (selector) => [...page.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  document.title = JSON.stringify({{
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    total: boxes('.total')[0].bottom,
    dollars: boxes('.model .number').map((box) => box.right),
    bars: boxes('.bar').map((box) => box.width),
  }})"></iframe>"""


def report_on_long_names() -> str:
    jobs = []
    for number, terabytes in enumerate([8, 4, 2]):
        name = f"fct_{number}_".ljust(80, "x")
        comment = json.dumps({"app": "dbt", "node_id": f"model.shop.{name}"})
        read = {"kind": "READ", "substeps": ["$1:id, $2:day", f"FROM warehouse_production.{name}"]}
        jobs += [
            {
                "job_id": f"job_{number}_{day}",
                "project_id": "shop-analytics-production",
                "creation_time": f"2026-03-0{day} 02:00:00",
                "total_bytes_billed": terabytes * 10**12,
                "query": f"/* {comment} */ DELETE warehouse_production.{name} WHERE id = 1",
                "job_stages": [{"steps": [read]}],
            }
            for day in range(1, 5)
        ]
    command = [BINARY, "audit", "-", "--format=html", "--split=2026-03-03"]
    return subprocess.run(command, input=json.dumps(jobs), capture_output=True, text=True, check=True).stdout


@unittest.skipUnless(CHROMIUM, "it needs chromium on PATH")
class Browser(unittest.TestCase):
    def test_dollars_and_bars_are_in_view(self) -> None:
        work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # Chromium's sandbox refuses to start as root.
        flags = [*OFFLINE, f"--user-data-dir={work / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
        for width in (1280, 360):
            with self.subTest(width):
                (work / "page.html").write_text(FRAME.format(width=width, report=html.escape(report_on_long_names())))
                command = [CHROMIUM, *flags, "--dump-dom", (work / "page.html").as_uri()]
                page = subprocess.run(command, capture_output=True, text=True, check=True).stdout
                seen = json.loads(re.search("<title>(.*?)</title>", page)[1])
                self.assertEqual(seen["overflow"], 0)
                self.assertLess(seen["total"], 400)
                self.assertEqual([0 < right <= width for right in seen["dollars"]], [True] * 3)
                self.assertEqual([round(4 * bar / seen["bars"][0]) for bar in seen["bars"]], [4, 2, 1])
