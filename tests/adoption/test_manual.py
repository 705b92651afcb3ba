"""Each `console` block of these pages is typed into a shell, in a copy of the tour's project."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("PRUNELINT_BINARY", ROOT / "build" / "prunelint"))


def steps_of(page: str) -> list[tuple[str, str]]:
    """Each command, with the output that the page shows for it."""
    blocks = re.findall(r"^```console\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M)


def typed(command: str, folder: Path) -> str:
    settings = {"user.name": "test", "user.email": "test@example.com"}
    environment = {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "GIT_CONFIG_COUNT": str(len(settings))}
    for index, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    shell = ["bash", "-c", f"exec 2>&1; {command}"]
    return subprocess.run(shell, cwd=folder, env=environment, capture_output=True, text=True, check=False).stdout


class Manual(unittest.TestCase):
    def follow(self, page: str, least_steps: int) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "tour"
        shutil.copytree(ROOT / "corpus" / "tour", folder)
        self.maxDiff = None
        self.assertGreaterEqual(len(steps_of(page)), least_steps)
        for command, output in steps_of(page):
            self.assertEqual(typed(command, folder), output, command)

    def test_readme(self) -> None:
        self.follow("README.md", 3)

    def test_the_page_on_loads(self) -> None:
        self.follow("docs/loads.md", 2)

    def test_walkthrough(self) -> None:
        self.follow("docs/walkthrough.md", 13)
