"""Checks a pinned list of public projects, and prints the findings and edits that came, went or changed."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from linter import BINARY

HERE = Path(__file__).resolve().parent
LAST_RUN = HERE.parents[1] / "build" / "field.json"
# A finding is known by its rule, place and table. Each has its severity, its message and its edit.
Findings = dict[str, dict[str, str]]


def unpack(clone: Path, commit: str, folder: Path) -> None:
    """The clone's own files and index stay as they are. A file that a partial clone lacks is left out."""
    git = ["git", "-C", str(clone), f"--work-tree={folder}"]
    environment = os.environ | {
        "GIT_INDEX_FILE": f"{folder}.index",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_LFS_SKIP_SMUDGE": "1",
    }
    folder.mkdir()
    if subprocess.run([*git, "read-tree", commit], env=environment, capture_output=True, check=False).returncode:
        sys.exit(f"field: {clone} is no clone with the commit {commit}")
    subprocess.run([*git, "checkout-index", "--all"], env=environment, capture_output=True, check=False)
    # prunelint looks no further up than the root of a repository.
    (folder / ".git").mkdir()


def findings_in(folder: Path, project: str, binary: Path) -> Findings:
    command = [str(binary.resolve()), "check", ".", "--format=json", "--now=2026-12-31"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(f"field: {binary} ended with status {done.returncode} on {project}: {done.stderr}")
    findings: Findings = {}
    for each in json.loads(done.stdout)["findings"]:
        fix = each["fix"]
        edit = f"{fix['safety']} {json.dumps(fix['edits'], sort_keys=True)}" if fix and fix["edits"] else ""
        key = f"{each['rule']} {project}/{each['path']}:{each['line']}:{each['column']} {each['table'] or ''}"
        findings[key.strip()] = {"severity": each["severity"], "message": each["message"], "edit": edit}
    return findings


def differences(old: Findings, new: Findings) -> Iterator[tuple[str, str, str]]:
    """Each is a finding's key, what has happened to it, and the details."""
    for key in sorted(old.keys() | new.keys()):
        if key not in old or key not in new:
            only = old.get(key) or new[key]
            yield key, f"{only['severity']} {'went' if key in old else 'came'}", only["message"]
            continue
        before, after = old[key], new[key]
        if before["severity"] != after["severity"]:
            yield key, f"{before['severity']} became {after['severity']}", after["message"]
        elif before["message"] != after["message"]:
            yield key, "message changed", after["message"]
        if before["edit"] != after["edit"]:
            grades = " to ".join(each["edit"].split(" ")[0] or "none" for each in (before, after))
            yield (
                key,
                f"edit {'changed' if before['edit'] and after['edit'] else 'went' if before['edit'] else 'came'}",
                grades,
            )


def report(old: Findings, new: Findings) -> str:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, event, details in differences(old, new):
        rule, place = key.split(" ", 1)
        groups[rule, event].append(f"  {place}: {details}\n")
    listed = "".join(
        f"{rule}: {event} ({len(lines)})\n{''.join(lines)}" for (rule, event), lines in sorted(groups.items())
    )
    return f"{listed}{len(old)} findings before, {len(new)} now; {sum(map(len, groups.values()))} differences."


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev field", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with a clone of each project, as OWNER+NAME")
    parser.add_argument("other", type=Path, nargs="?", help="the build to compare with; by default, the last run")
    options = parser.parse_args()
    old: Findings = json.loads(LAST_RUN.read_text()) if LAST_RUN.exists() and not options.other else {}
    new: Findings = {}
    for project in csv.DictReader((HERE / "real_projects.csv").read_text().splitlines()):
        name, clone = project["repository"], options.clones / project["repository"].replace("/", "+")
        with tempfile.TemporaryDirectory() as scratch:
            unpack(clone / "repo" if (clone / "repo").is_dir() else clone, project["commit"], Path(scratch, "tree"))
            folder, shown = Path(scratch, "tree", project["folder"]), Path(name, project["folder"]).as_posix()
            new |= findings_in(folder, shown, BINARY)
            old |= findings_in(folder, shown, options.other) if options.other else {}
    print(report(old, new))
    LAST_RUN.write_text(json.dumps(new))


if __name__ == "__main__":
    main()
