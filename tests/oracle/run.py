"""Generates scripts, lints and fixes them, and runs those with an edit or an error. It exits with 1 on any failure."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from catalog import project_files
from engine import Warehouse
from generate import Case, generate
from judge import HARM_OF_ERROR, Failure, Fault, Judge
from linter import Linted, lint
from scenes import PRESENT

SCRIPTS_IN_A_BATCH = 1000
# A search that finds no witness takes seconds, and a batch with this many false errors has failed anyway.
THOROUGH_SEARCHES = 4


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)


@cache
def warehouse() -> Warehouse:
    """Each process keeps one, with the data of every scene that it has met."""
    return Warehouse()


def tally(linted: Linted) -> dict[str, int]:
    case = linted.case
    errors = {each.rule for each in linted.findings if each.is_error}
    return {
        "scripts": 1,
        "statements": case.statements,
        "scripts with an edit": case.script != linted.safely_fixed or case.script != linted.fully_fixed,
        "scripts with a safe edit": case.script != linted.safely_fixed,
        "scripts with an unsafe edit": linted.fully_fixed != linted.safely_fixed,
        "scripts with an edit in a Python string": bool(case.python) and case.script != linted.fully_fixed,
        "scripts with an error": bool(errors & HARM_OF_ERROR.keys()),
    } | {f"scripts with {rule}": rule in errors for rule in HARM_OF_ERROR}


def examine(cases: list[Case]) -> Outcome:
    report, outcome = lint(cases), Outcome()
    for linted in report.scripts:
        outcome.counts.update({name: int(count) for name, count in tally(linted).items()})
        false_errors = {each.case.name for each in outcome.failures if each.fault is Fault.FALSE_ERROR}
        thorough = len(false_errors) < THOROUGH_SEARCHES
        outcome.failures += Judge(warehouse(), linted, thorough=thorough).failures()
    outcome.counts["statements not analyzed"] = report.summary["not_analyzed"]
    if "withheld_edits" in report.summary:
        outcome.counts["edits withheld by the fix check"] = report.summary["withheld_edits"]
    return outcome


def batches(seed: int, statements: int) -> Iterator[list[Case]]:
    batch: list[Case] = []
    number = 0
    while statements > 0:
        batch.append(generate(seed, number))
        number, statements = number + 1, statements - batch[-1].statements
        if len(batch) == SCRIPTS_IN_A_BATCH or statements <= 0:
            yield batch
            batch = []


def describe(failure: Failure) -> str:
    case = failure.case
    parts = [
        f"Case {case.name}, among the {failure.fault.value}: {failure.reason}",
        f"The target's {case.target.column} was filled with {case.value}.",
        f"Original:\n{case.python or case.script}",
    ]
    return "\n".join(parts + ([f"Fixed:\n{failure.fixed}"] if failure.fixed else []))


def write_reproduction(failure: Failure, root: Path) -> None:
    """The folder is a project that prunelint can check as it stands."""
    folder = root / failure.fault.name.lower() / failure.case.name
    folder.mkdir(parents=True, exist_ok=True)
    readme = f"{describe(failure)}\nTo lint it again: prunelint check --now {PRESENT} --diff --unsafe-fixes\n"
    own = {"load.py": failure.case.python} if failure.case.python else {"load.sql": failure.case.script}
    files = project_files([failure.case.target]) | own | {"README.txt": readme}
    for name, text in files.items():
        (folder / name).write_text(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100_000, help="how many statements to generate")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes to use")
    parser.add_argument("--failures", type=Path, help="a folder that gets a reproduction of each failure")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    faults: Counter[Fault] = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(examine, batches(options.seed, options.count)):
            counts.update(outcome.counts)
            faults.update(failure.fault for failure in outcome.failures)
            for failure in outcome.failures if options.failures else []:
                write_reproduction(failure, options.failures)
            print(f"{counts['statements']} statements, {faults.total()} failures", file=sys.stderr)
    for name, count in [*counts.items(), *((fault.value, faults[fault]) for fault in Fault)]:
        print(f"{count:8} {name}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
