"""Real output and real configuration against the published schemas, and hostile names in each format."""

import json
import re
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
HOSTILE_FILE = "::error::a,b%0A<i>\n```\x1b[31m é.sql"
HOSTILE_SQL = 'DELETE `d.]]><x>&"[a](b) @all ##[error] \x1b[2J\uffff` WHERE DATE(a) = b;'


def validate(instance: Any, name: str) -> None:
    jsonschema.validate(instance, json.loads((ROOT / "docs" / "schemas" / f"{name}.schema.json").read_text()))


class Formats(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, *arguments: str) -> str:
        done = subprocess.run(
            [ROOT / "build" / "prunelint", *arguments], cwd=self.work, capture_output=True, check=False
        )
        self.assertLess(done.returncode, 2, done.stderr)
        return done.stdout.decode()

    def hostile(self, name: str) -> str:
        (self.work / HOSTILE_FILE).write_text(HOSTILE_SQL)
        output = self.output("check", "--format", name)
        self.assertNotIn("\x1b", output)
        return output

    def test_json_fits_its_schemas(self) -> None:
        for project in ("shop", "bikes_dbt", "bikes_dataform"):
            shutil.copytree(ROOT / "corpus" / project, self.work / project)
        (self.work / "gone.sql").write_text("SELECT FROM;")
        report = json.loads(self.output("check", "--format", "json", "--statistics"))
        validate(report, "check")
        validate(json.loads(self.output("explain", "--format", "json")), "explain")
        validate(json.loads(self.output("loads", "--format", "json")), "loads")
        self.output("check", "--write-baseline", "baseline.json")
        validate(json.loads((self.work / "baseline.json").read_text()), "baseline")
        (self.work / "gone.sql").unlink()
        validate(json.loads(self.output("check", "--format", "json", "--baseline", "baseline.json")), "check")
        jobs = str(ROOT / "corpus" / "exports" / "jobs.jsonl")
        validate(json.loads(self.output("audit", jobs, "--format", "json", "--project", "shop")), "audit")
        validate(json.loads(self.output("audit", jobs, "--format", "json", "--split", "2026-03-08")), "audit")
        schedules = str(ROOT / "corpus" / "exports" / "schedules.json")
        validate(json.loads(self.output("check", schedules, "--format", "json")), "check")
        validate(json.loads(self.output("graph", ".", schedules, "--format", "json")), "graph")
        tables = ["--source=raw.orders", "--target=mart.orders", f"--catalog={ROOT}/corpus/exports/partitions.csv"]
        validate(json.loads(self.output("backfill", *tables, "--format", "json")), "backfill")
        report["findings"][0]["severity"] = "fatal"
        self.assertRaises(jsonschema.ValidationError, validate, report, "check")

    def test_configuration_fits_its_schema(self) -> None:
        self.output("init")
        validate(tomllib.loads((self.work / "prunelint.toml").read_text()), "config")
        [example] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "configuration.md").read_text(), re.DOTALL)
        validate(tomllib.loads(example), "config")
        validate({"rules": {line.split()[0]: "off" for line in self.output("rule").splitlines()}}, "config")
        self.assertRaises(jsonschema.ValidationError, validate, {"excludes": []}, "config")

    def test_no_line_of_text_is_a_workflow_command(self) -> None:
        for name in ("text", "concise", "markdown"):
            output = self.hostile(name)
            self.assertIn("wrapped-partition-column", output)
            self.assertNotRegex(output, r"(?m)^\s*::|##\[")

    def test_github(self) -> None:
        [line] = self.hostile("github").splitlines()
        properties = line.split("::")[1].split(",")
        self.assertEqual(
            [each.split("=")[0] for each in properties[1:]], ["file", "line", "endLine", "col", "endColumn"]
        )
        self.assertIn("%250A", properties[1])

    def test_gitlab(self) -> None:
        (self.work / "twice.sql").write_text("DELETE d.t WHERE DATE(a) = b;" * 2)
        issues = json.loads(self.hostile("gitlab"))
        self.assertEqual(issues[0]["location"]["path"], HOSTILE_FILE)
        self.assertEqual(len({issue["fingerprint"] for issue in issues}), 3)
        (self.work / "twice.sql").write_text("\n\ndelete d.t\nwhere date(a) = b;" * 2)
        moved = json.loads(self.hostile("gitlab"))
        self.assertEqual([each["fingerprint"] for each in moved], [each["fingerprint"] for each in issues])

    def test_junit(self) -> None:
        self.assertEqual(
            len(ElementTree.fromstring(self.output("check", "--format", "junit")).findall("*/testcase")), 1
        )
        [failure] = ElementTree.fromstring(self.hostile("junit")).findall("testsuite/testcase/failure")
        self.assertIn(']]><x>&"', failure.attrib["message"])

    def test_markdown_has_user_text_in_one_code_block(self) -> None:
        before, inside, after = re.split(r"(?m)^`{4}(?:text)?$", self.hostile("markdown"))
        self.assertIn("@all", inside)
        self.assertNotRegex(before + after, "[@<]")

    def test_sarif(self) -> None:
        shutil.copytree(ROOT / "corpus" / "bikes_dbt", self.work / "dbt")
        [run] = json.loads(self.hostile("sarif"))["runs"]
        hostile, model = run["results"]
        self.assertEqual(unquote(hostile["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]), HOSTILE_FILE)
        self.assertIn(r"\[a\](b)", hostile["message"]["text"])
        self.assertEqual(run["tool"]["driver"]["rules"][model["ruleIndex"]]["id"], "unbounded-merge")
        [replacement] = model["fixes"][0]["artifactChanges"][0]["replacements"]
        self.assertEqual(
            replacement["deletedRegion"], {"startLine": 1, "startColumn": 31, "endLine": 1, "endColumn": 31}
        )
