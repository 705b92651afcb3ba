"""The expectations in corpus/jinja.txt, which the C++ tests hold the evaluator to, are what Jinja itself gives."""

import unittest
from pathlib import Path

import jinja2

CASES = Path(__file__).resolve().parents[2] / "corpus" / "jinja.txt"


class JinjaAgrees(unittest.TestCase):
    def test_each_expectation(self) -> None:
        environment = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
        lines = CASES.read_text(encoding="utf-8").splitlines()
        self.assertGreater(len(lines), 30)
        for line in lines:
            template, expected = line.split(" => ")
            with self.subTest(template):
                self.assertEqual(environment.from_string(template).render(), expected)
