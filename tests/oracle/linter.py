"""Runs prunelint on many scripts at once."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from catalog import TARGETS, project_files
from generate import Case
from hosts import sent_by
from scenes import PRESENT

BINARY = Path(os.environ.get("PRUNELINT_BINARY") or Path(__file__).resolve().parents[2] / "build" / "prunelint")


@dataclass(frozen=True)
class Finding:
    rule: str
    is_error: bool
    edit: str  # The grade, or nothing if the finding has no edit.
    advice: str = ""  # It ends in the edit's condition.


@dataclass(frozen=True)
class Linted:
    case: Case
    findings: list[Finding]
    safely_fixed: str
    fully_fixed: str
    remaining: list[Finding]  # These are left after every fix.


@dataclass(frozen=True)
class Report:
    scripts: list[Linted]
    summary: dict[str, int]


def finding(entry: dict[str, Any]) -> Finding:
    fix = entry["fix"]
    grade = fix["safety"] if fix and fix["edits"] else ""
    return Finding(entry["rule"], entry["severity"] == "error", grade, fix["message"] if grade else "")


def check(folder: Path, *flags: str) -> tuple[dict[str, list[Finding]], dict[str, int]]:
    """The findings by the name of their case, and the summary."""
    command = [str(BINARY.resolve()), "check", ".", "--format=json", "--jobs=1", f"--now={PRESENT}", *flags]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        raise RuntimeError(f"prunelint ended with status {result.returncode}: {result.stderr}")
    output = json.loads(result.stdout)
    findings: dict[str, list[Finding]] = {}
    for entry in output["findings"]:
        findings.setdefault(Path(entry["path"]).stem, []).append(finding(entry))
    return findings, output["summary"]


@cache
def every_edit(binary: Path = BINARY) -> tuple[str, ...]:
    """The flags that make all edits. Those of a note need their rule by name."""
    listing = subprocess.run([binary, "rule"], capture_output=True, text=True, check=True).stdout
    rules = [name for name, severity, *_ in map(str.split, listing.splitlines()) if severity != "off"]
    return "--fix", "--unsafe-fixes", "--select=" + ",".join(rules)


def script_in(path: Path) -> str:
    return sent_by(path.read_text()) if path.suffix == ".py" else path.read_text()


def lint(cases: Sequence[Case]) -> Report:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in project_files(TARGETS).items():
            (folder / file).write_text(text)
        paths = [folder / f"{case.name}.{'py' if case.python else 'sql'}" for case in cases]
        for path, case in zip(paths, cases, strict=True):
            path.write_text(case.python or case.script)
        findings, summary = check(folder)
        check(folder, "--fix")
        safely_fixed = [script_in(path) for path in paths]
        # The unsafe fixes start from the original, as they do for a user who asks for them at once.
        for path, case, text in zip(paths, cases, safely_fixed, strict=True):
            if text != case.script:
                path.write_text(case.python or case.script)
        remaining, _ = check(folder, *every_edit())
        scripts = [
            Linted(case, findings.get(case.name, []), safe, script_in(path), remaining.get(case.name, []))
            for case, path, safe in zip(cases, paths, safely_fixed, strict=True)
        ]
    return Report(scripts, summary)
