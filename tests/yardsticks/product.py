"""Runs prunelint on many small projects at once."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linter import BINARY, every_edit

Files = dict[str, str]
Verdicts = dict[str, dict[str, Any]]  # By scenario.
DATA_RULES = {page.stem for page in (Path(__file__).resolve().parents[2] / "rules" / "correctness").glob("*.md")}


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    edit: str  # The grade, or nothing if the finding has no edit.

    @property
    def is_about_data(self) -> bool:
        return self.rule in DATA_RULES

    @property
    def is_data_alarm(self) -> bool:
        return self.is_about_data and self.severity != "note"


@dataclass(frozen=True)
class Checked:
    files: Files
    findings: list[Finding]


def finding_of(entry: dict[str, Any]) -> Finding:
    fix = entry["fix"]
    return Finding(entry["rule"], entry["severity"], fix["safety"] if fix and fix["edits"] else "")


@dataclass(frozen=True)
class Product:
    """Each project needs a prunelint.toml, which keeps its DDL from the others."""

    binary: Path = BINARY

    @contextmanager
    def laid_out(self, projects: Sequence[Files]) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as name:
            for number, files in enumerate(projects):
                for path, text in files.items():
                    file = Path(name, str(number), path)
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_text(text)
            yield Path(name)

    def run(self, root: Path, *arguments: str) -> str:
        command = [str(self.binary.resolve()), *arguments, ".", "--now=2026-06-15"]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"prunelint ended with status {done.returncode}: {done.stderr}")
        return done.stdout

    def check(self, projects: Sequence[Files], *, fix: bool = False) -> list[Checked]:
        """With `fix`, it gives each project as every edit leaves it."""
        with self.laid_out(projects) as root:
            report = json.loads(self.run(root, "check", "--format=json", "--jobs=1", *every_edit(self.binary) * fix))
            checked = [
                Checked({path: (root / str(number) / path).read_text() for path in files} if fix else files, [])
                for number, files in enumerate(projects)
            ]
        for entry in report["findings"]:
            checked[int(entry["path"].split("/")[0])].findings.append(finding_of(entry))
        return checked

    def verdicts(self, projects: Sequence[Files]) -> list[Verdicts]:
        """Those on each project's table `facts`. There are none from a build that lacks `loads`."""
        with self.laid_out(projects) as root:
            if "loads" not in self.run(root, "--help").split():
                return []
            loads = json.loads(self.run(root, "loads", "--format=json", "--jobs=1"))["loads"]
        found = {
            int(each["path"].split("/")[0]): each["scenarios"] for each in loads if each["table"].endswith("facts")
        }
        return [found[number] for number in range(len(projects))]

    def probes(self, projects: Sequence[Files]) -> list[list[str]]:
        with self.laid_out(projects) as root:
            parts = re.split(r"(?m)^-- \d+\. (\d+)/.*\n", self.run(root, "probe"))[1:]
        probes: list[list[str]] = [[] for _ in projects]
        for number, text in zip(parts[::2], parts[1::2], strict=True):
            if sql := re.sub(r"(?m)^--.*\n", "", text).strip():
                probes[int(number)].append(sql)
        return probes
