"""The script for BigQuery covers the evidence, is accepted by Google's analyzer, and keeps to its own tables."""

import json
import re
import unittest

from analyzer import refusal
from ask import SHAPES, script_for, shapes_of, tables_and_texts
from product import Product

EVIDENCE = (SHAPES.parents[1] / "src" / "analysis" / "facts" / "evidence.h").read_text()
# These are about frameworks, unknown layouts, or text that reads nothing.
NO_SHAPE = {"kAnyLayout", "kRefusedFilter", "kCopyJobs", "kViewDefinition"}


class Ask(unittest.TestCase):
    def setUp(self) -> None:
        self.shapes = shapes_of(Product())
        self.script = script_for("my-project.scratch", self.shapes)

    def test_each_reason_with_evidence_has_a_shape(self) -> None:
        reasons = {read["reason"] for shape in self.shapes for read in shape.reads}
        graded = re.findall(r'Evidence (\w+)\{\s*"([^"]*)",\s*k(?!None)', EVIDENCE)
        self.assertEqual({name for name, reason in graded if reason not in reasons}, NO_SHAPE)
        self.assertRegex(self.script, r"IN UNNEST\(\w+\) OR t\.day IS NULL")

    def test_the_analyzer_accepts_each_shape(self) -> None:
        tables = tables_and_texts()[0]
        self.assertEqual(refusal("", tables), "")
        # The analyzer has no wildcard tables.
        for shape in (each for each in self.shapes if "_TABLE_SUFFIX" not in each.sql):
            with self.subTest(shape.name):
                self.assertEqual(refusal(tables, shape.sql), "")

    def test_it_parses_and_touches_only_new_tables_that_expire(self) -> None:
        with Product().laid_out([{"script.sql": self.script}]) as root:
            statements = json.loads(Product().run(root, "explain", "--format=json"))["statements"]
        self.assertEqual([each for each in statements if each["not_analyzed"]], [])
        tables = {read["table"] for each in statements for read in each["reads"] if "." in read["table"]}
        self.assertEqual({name.partition("_")[0] for name in tables}, {"my-project.scratch.prunelint"})
        self.assertEqual(self.script.count("CREATE TABLE"), self.script.count("expiration_timestamp"))
        self.assertNotRegex(self.script, "REPLACE TABLE|IF NOT EXISTS|DROP TABLE `")
        self.assertRegex(self.script, r"at most \$0\.")
