"""What prunelint reads from a Dataform project's source is what it reads from the real compiler's output."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ROOT / ".env" / "dataform" / "node_modules"


class CompilerAgrees(unittest.TestCase):
    def setUp(self) -> None:
        self.project = Path(self.enterContext(tempfile.TemporaryDirectory())) / "bikes"
        shutil.copytree(ROOT / "corpus" / "bikes_dataform", self.project)
        shutil.copytree(PACKAGES / "@dataform" / "core", self.project / "node_modules" / "@dataform" / "core")

    def prunelint(self, *arguments: str) -> Any:
        command = [str(ROOT / "build" / "prunelint"), *arguments, "--format", "json"]
        done = subprocess.run(command, cwd=self.project, capture_output=True, text=True, check=False)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def reading(self, path: str, *options: str) -> tuple[list[str], list[tuple[str, str]]]:
        """Each statement with its reads, and each error or warning."""
        statements = self.prunelint("explain", path, *options)["statements"]
        findings = self.prunelint("check", path, *options)["findings"]
        return (
            sorted(json.dumps([each["model"], each["kind"], each["reads"]]) for each in statements),
            sorted((each["model"], each["rule"]) for each in findings if each["severity"] != "note"),
        )

    def agreed_alarms(self, *options: str, least: int = 8) -> list[tuple[str, str]]:
        command = [str(PACKAGES / ".bin" / "dataform"), "compile", "--json", *options]
        (self.project / "graph.json").write_bytes(subprocess.check_output(command, cwd=self.project))
        statements, alarms = self.reading(".", *options)
        self.assertGreater(len(statements), least)
        self.assertEqual((statements, alarms), self.reading("graph.json"))
        return alarms

    def test_edits_to_the_operations_compile(self) -> None:
        shutil.rmtree(self.project / "definitions")
        (self.project / "definitions").mkdir()
        cases = (ROOT / "corpus" / "dataform" / "batches.sql").read_text().split("-- file: definitions/pings.sqlx\n")[1]
        for case in f"pings\n{cases}".split("-- case: "):
            name, text = case.split("\n-- expect")[0].split("\n", 1)
            (self.project / "definitions" / f"{name.replace('-', '_')}.sqlx").write_text(text)
        self.assertGreater(len(self.agreed_alarms(least=7)), 6)
        self.prunelint("check", "--fix", "--unsafe-fixes")
        self.assertEqual(self.agreed_alarms(least=16), [("a_schema_change_hides_variables", "unbounded-merge")])

    def test_before_and_after_the_fixes(self) -> None:
        self.assertEqual(self.agreed_alarms(), [("repairs", "broken-partition-filter"), ("rides", "unbounded-merge")])
        self.assertEqual(self.prunelint("check", "--fix", "--unsafe-fixes")["summary"]["fixed"], 2)
        self.assertEqual(self.agreed_alarms(), [])
        # The new filter follows the var, and the loads that read `rides` do not.
        self.assertEqual({rule for _, rule in self.agreed_alarms("--vars=lookbackDays=30")}, {"short-lookback"})
