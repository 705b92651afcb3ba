"""Holds `needs-full-refresh` to what dbt-core's own `process_schema_changes` makes of a stored table."""

import json
import shutil
import tempfile
import unittest
from itertools import product
from pathlib import Path

import duckdb

from project import Project

POLICIES = ["ignore", "fail", "append_new_columns", "sync_all_columns"]
CHANGES = {"same": "2 as gate", "added": "2 as gate, 3 as fare", "dropped": "", "renamed": "2 as door"}


def model(policy: str, row: int, columns: str) -> str:
    settings = f"materialized='incremental', unique_key='id', on_schema_change='{policy}'"
    return f"{{{{ config({settings}) }}}} select {row} as id{', ' * bool(columns)}{columns}"


class SchemaChanges(unittest.TestCase):
    def test_each_policy_and_change(self) -> None:
        work = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, work)
        cases = {f"{policy}_{change}": (policy, change) for policy, change in product(POLICIES, CHANGES)}
        old = {f"models/{name}.sql": model(policy, 1, "2 as gate") for name, (policy, _) in cases.items()}
        (work / "new").mkdir()
        project = Project(work / "new", old)
        project.dbt("run")
        shutil.copytree(work / "new" / "target", work / "state")
        for name, (policy, change) in cases.items():
            (work / "new" / "models" / f"{name}.sql").write_text(model(policy, 2, CHANGES[change]))
        report = project.prunelint("check", "--base=../state", "--select=needs-full-refresh", "--format=json")
        findings = {each["model"]: each for each in json.loads(report)["findings"]}
        project.dbt("run", may_fail=True)
        results = json.loads((work / "new" / "target" / "run_results.json").read_text())["results"]
        failed = {each["unique_id"].split(".")[-1] for each in results if each["status"] == "error"}
        self.assertEqual({name for name, each in findings.items() if each["severity"] == "error"}, failed)
        self.assertEqual(len(failed), 5)

        store = duckdb.connect(work / "new" / "store.duckdb")
        self.addCleanup(store.close)
        for name in cases.keys() - failed:
            with self.subTest(name):
                columns = {row[0] for row in store.execute(f"DESCRIBE {name}").fetchall()}
                said = findings.get(name, {}).get("message", "")
                self.assertEqual(not said, cases[name][1] == "same")
                self.assertEqual("drops `gate`" in said, "gate" not in columns)
                self.assertEqual(" adds " in said, bool(columns - {"id", "gate"}))
                self.assertEqual("does not store" in said, cases[name][1] == "added" and "fare" not in columns)
