"""Holds fix grades and errors to what really happens to rows, on DuckDB. Nothing here runs on BigQuery."""

import json
import os
import subprocess
import tempfile
import unittest
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from engine import Rows, Warehouse
from generate import Generator, Load

PRUNELINT = Path(__file__).resolve().parents[2] / "build" / "prunelint"
SEED = int(os.environ.get("PRUNELINT_SEED", "1"))
STILL = timedelta()
# The first of these runs over midnight, into a new month.
FIX_RUNS = [
    (datetime(2026, 2, 28, 23, 59, tzinfo=UTC), timedelta(minutes=2)),
    (datetime(2026, 3, 3, 4, 30, tzinfo=UTC), STILL),
]
CLOCKS = [datetime(2026, 3, day, hour, 30, tzinfo=UTC) for day in (*range(1, 9), 12) for hour in (0, 5, 12, 23)]
CLOCKS.append(datetime(2026, 3, 12, 23, 59, 59, 999_999, tzinfo=UTC))  # when the last row of a day has arrived
DUPLICATING = "bound-narrower-than-source"
LOSING = ("deletes-outside-window", "partial-partition-overwrite")
WAREHOUSE = Warehouse()


@dataclass(frozen=True)
class Linted:
    load: Load
    errors: frozenset[str]
    safely_fixed: str
    fully_fixed: str


def lint(loads: Sequence[Load]) -> list[Linted]:
    with tempfile.TemporaryDirectory() as name:
        paths = [Path(name, str(number), "load.sql") for number in range(len(loads))]

        def check(*flags: str) -> str:
            for path, load in zip(paths, loads, strict=True):
                path.parent.mkdir(exist_ok=True)
                path.write_text(load.script)
                path.with_name("schema.ddl").write_text(load.schema())
                path.with_name("prunelint.toml").write_text("catalog = ['schema.ddl']")
            command = [str(PRUNELINT), "check", name, "--format", "json", "--now", "2026-03-01", *flags]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            assert result.returncode < 2 and json.loads(result.stdout)["summary"]["not_analyzed"] == 0, result
            return result.stdout

        errors = [
            (each["path"], each["rule"]) for each in json.loads(check())["findings"] if each["severity"] == "error"
        ]
        check("--fix")
        safely_fixed = [path.read_text() for path in paths]
        check("--fix", "--unsafe-fixes")
        return [
            Linted(load, frozenset(rule for at, rule in errors if at == str(path)), safe, path.read_text())
            for load, path, safe in zip(loads, paths, safely_fixed, strict=True)
        ]


@cache
def unbounded_loads() -> list[Linted]:
    generator = Generator(SEED)
    return lint([generator.upsert() for _ in range(400)] + [generator.change() for _ in range(100)])


@cache
def reloads() -> list[Linted]:
    generator = Generator(SEED)
    return lint([generator.reload() for _ in range(250)])


def tables(load: Load, *, moved: bool = False, until: datetime | None = None) -> list[str]:
    """A source, and a target that an earlier load filled from it.

    With `until`, the target is complete and nothing is dated later. Otherwise some source rows are
    late and some lie in the future, and times in the target drift within their partition.
    """
    value = WAREHOUSE.translate(f"SELECT {load.value}", {}, CLOCKS[0]).removeprefix("SELECT ")
    unit = load.grain.lower()
    old = "p" if until else f"CASE WHEN id % 3 = 0 THEN date_trunc('{unit}', p) ELSE p END"
    if moved:
        old = f"CASE WHEN id % 4 = 1 THEN p - INTERVAL 40 DAY ELSE {old} END"
    kind = "DATE" if load.partition_type == "DATE" else "TIMESTAMPTZ"
    past = f"ts <= '{until}'" if until else "TRUE"
    return [
        f"CREATE TABLE raw.s AS SELECT *, ts + to_days((id % 3)::INT) AS loaded, id % 7 AS v"
        f" FROM raw.grid WHERE {past}",
        f"CREATE TABLE mart.t AS SELECT id, ({old})::{kind} AS p, id % 2 AS v, DATE '2030-01-01' AS seen"
        f" FROM (SELECT *, {value} AS p FROM raw.s) WHERE {'TRUE' if until else 'id % 5 != 2'}",
    ]


def changes_the_table(load: Load, fixed: str, *, moved: bool) -> bool:
    setup = tables(load, moved=moved)
    return any(
        WAREHOUSE.run(load.script, setup, start, pace)[1] != WAREHOUSE.run(fixed, setup, start, pace)[1]
        for start, pace in FIX_RUNS
    )


def keys(rows: Rows) -> Counter[int]:
    return Counter(row[0] for row in rows.elements())


def harm(load: Load, script: str) -> Iterator[str]:
    for now in CLOCKS:
        before, after = map(keys, WAREHOUSE.run(script, tables(load, until=now), now, STILL))
        if after - before:
            yield "duplicates"
        if before - after:
            yield "loss"


def is_borne_out(case: Linted) -> bool:
    claims = {"duplicates" if rule == DUPLICATING else "loss" for rule in case.errors}
    return all(claim in harm(case.load, case.load.script) for claim in claims)


def safe_fixes() -> list[Linted]:
    return [case for case in unbounded_loads() if case.safely_fixed != case.load.script]


def unsafe_fixes() -> list[Linted]:
    return [case for case in unbounded_loads() if case.fully_fixed != case.safely_fixed and not case.errors]


class Grades(unittest.TestCase):
    def test_a_safe_fix_leaves_the_table_identical(self) -> None:
        self.assertGreater(len(safe_fixes()), 120)
        for case in safe_fixes():
            with self.subTest(f"{case.load}\n{case.safely_fixed}"):
                self.assertFalse(changes_the_table(case.load, case.safely_fixed, moved=True))

    def test_an_unsafe_fix_does_too_while_no_key_moves(self) -> None:
        self.assertGreater(len(unsafe_fixes()), 50)
        for case in unsafe_fixes():
            with self.subTest(f"{case.load}\n{case.fully_fixed}"):
                self.assertFalse(changes_the_table(case.load, case.fully_fixed, moved=False))

    def test_each_error_has_data_on_which_rows_are_duplicated_or_lost(self) -> None:
        faulty = [case for case in reloads() if case.errors]
        for rule in (DUPLICATING, *LOSING):
            self.assertGreater(sum(rule in case.errors for case in faulty), 5, rule)
        for case in faulty:
            with self.subTest(f"{case.errors} {case.load}"):
                self.assertTrue(is_borne_out(case))


class TheCheckItself(unittest.TestCase):
    """Each deliberate fault must be caught, or the tests above would prove nothing."""

    def test_a_wrong_grade_is_caught(self) -> None:
        self.assertTrue(any(changes_the_table(case.load, case.fully_fixed, moved=True) for case in unsafe_fixes()))

    def test_a_wrong_interval_end_is_caught(self) -> None:
        opened = [
            (case.load, " AND t.p > ".join(case.safely_fixed.rsplit(" AND t.p >= ", 1)))
            for case in safe_fixes()
            if " AND t.p >= " not in case.load.script
        ]
        self.assertTrue(any(changes_the_table(load, fixed, moved=True) for load, fixed in opened))

    def test_a_false_error_is_caught(self) -> None:
        accused = (replace(case, errors=frozenset([DUPLICATING])) for case in reloads() if not case.errors)
        self.assertFalse(all(is_borne_out(case) for case in accused))


if __name__ == "__main__":
    unittest.main()
