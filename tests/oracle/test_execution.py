"""Holds fix grades and errors to what really happens to rows, on DuckDB. Nothing here runs on BigQuery."""

import os
import unittest
from dataclasses import replace
from datetime import date
from functools import cache

from catalog import Target
from datatypes import DATE
from generate import Case, generate
from judge import HARM_OF_ERROR, Fault, Judge
from linter import Finding, Linted
from run import Outcome, describe, examine, warehouse
from scenes import Scene

SEED = int(os.environ.get("PRUNELINT_SEED", "5"))
SCRIPTS = 2000


@cache
def outcome() -> Outcome:
    return examine([generate(SEED, number) for number in range(SCRIPTS)])


class GeneratedScripts(unittest.TestCase):
    def assert_none(self, *faults: Fault) -> None:
        found = sorted((describe(each) for each in outcome().failures if each.fault in faults), key=len)
        if found:
            self.fail("\n".join([f"{len(found)} failures. The shortest:\n", *found[:3]]))

    def test_no_edit_changes_a_table_against_its_grade(self) -> None:
        self.assert_none(Fault.CHANGED_TABLE)

    def test_every_fixed_script_runs(self) -> None:
        self.assert_none(Fault.INVALID_FIX, Fault.UNKNOWN_SQL)

    def test_each_error_has_data_on_which_rows_are_duplicated_or_lost(self) -> None:
        self.assert_none(Fault.FALSE_ERROR, Fault.DOUBTFUL_ERROR)

    def test_an_edit_for_an_error_ends_the_harm(self) -> None:
        self.assert_none(Fault.FAILED_MEND)

    def test_every_original_is_understood(self) -> None:
        self.assert_none(Fault.BAD_ORIGINAL)
        self.assertEqual(outcome().counts["statements not analyzed"], 0)

    def test_there_is_enough_to_judge(self) -> None:
        """A linter that offered nothing would pass all the rest."""
        least = {"a safe edit": 200, "an unsafe edit": 80, "an error": 60} | dict.fromkeys(HARM_OF_ERROR, 2)
        least["an edit in a Python string"] = 20
        for what, count in least.items():
            self.assertGreaterEqual(outcome().counts[f"scripts with {what}"], count, what)


class TheJudgeItself(unittest.TestCase):
    """Each planted fault must be caught and its sound twin must pass, or the tests above would prove nothing."""

    MERGE = """MERGE mart.date_by_day t USING (SELECT id, day AS p, v FROM raw.events WHERE day >= @day - 3) s
        ON t.id = s.id{} WHEN MATCHED THEN UPDATE SET v = s.v
        WHEN NOT MATCHED THEN INSERT (id, p, v) VALUES (s.id, s.p, s.v);"""
    CASE = Case("planted", Scene("UTC", date(2018, 3, 1)), Target(DATE, "DAY", False, True), "day", "day", "")

    def faults(self, match: str, added: str = "", grade: str = "", error: str = "") -> list[Fault]:
        script, fixed = self.MERGE.format(match), self.MERGE.format(match + added)
        findings = [Finding(error or "unbounded-merge", bool(error), grade)]
        linted = Linted(replace(self.CASE, script=script), findings, fixed if grade == "safe" else script, fixed, [])
        return [failure.fault for failure in Judge(warehouse(), linted).failures()]

    def test_a_wrong_grade_is_caught(self) -> None:
        self.assertEqual(self.faults("", " AND t.p >= @day - 3", "unsafe"), [])
        self.assertEqual(self.faults("", " AND t.p >= @day - 3", "safe"), [Fault.CHANGED_TABLE])

    def test_a_wrong_interval_end_is_caught(self) -> None:
        self.assertEqual(self.faults(" AND t.p = s.p", " AND t.p >= @day - 3", "safe"), [])
        self.assertEqual(self.faults(" AND t.p = s.p", " AND t.p > @day - 3", "safe"), [Fault.CHANGED_TABLE])
        self.assertEqual(self.faults("", " AND t.p > @day - 3", "unsafe"), [Fault.CHANGED_TABLE])

    def test_a_wrong_type_is_caught(self) -> None:
        self.assertEqual(self.faults("", " AND t.p >= TIMESTAMP(@day - 3)", "unsafe"), [Fault.INVALID_FIX])

    def test_a_false_error_is_caught(self) -> None:
        error = "bound-narrower-than-source"
        self.assertEqual(self.faults(" AND t.p >= @day - 2", error=error), [])
        self.assertEqual(self.faults(" AND t.p >= @day - 3", error=error), [Fault.FALSE_ERROR])

    def test_a_row_later_today_is_not_lost(self) -> None:
        """Its partition began at midnight, but its time has not come."""
        self.assertEqual(examine([generate(11, 5758)]).failures, [])

    def test_a_mend_that_changes_what_a_second_reader_gets_is_caught(self) -> None:
        def script(staged: int, deleted: int) -> str:
            return f"""CREATE TEMP TABLE batch AS SELECT id, day AS p, v FROM raw.events WHERE day >= @day - {staged};
                DELETE FROM mart.date_by_day WHERE p >= @day - {deleted};
                INSERT INTO mart.date_by_day (id, p, v) SELECT * FROM batch;
                UPDATE raw.progress SET n = (SELECT COUNT(*) FROM batch) WHERE TRUE;"""

        case, findings = replace(self.CASE, script=script(1, 3)), [Finding("deletes-outside-window", True, "unsafe")]
        for fixed, faults in ((script(1, 1), []), (script(3, 3), [Fault.FAILED_MEND])):
            failures = Judge(warehouse(), Linted(case, findings, case.script, fixed, [])).failures()
            self.assertEqual([each.fault for each in failures], faults)

    def test_an_edit_that_leaves_the_harm_is_caught(self) -> None:
        error, narrow = "bound-narrower-than-source", " AND t.p >= @day - 1"
        self.assertEqual(self.faults(narrow, " + -2", "unsafe", error), [])
        self.assertEqual(self.faults(narrow, " + -1", "unsafe", error), [Fault.FAILED_MEND])


if __name__ == "__main__":
    unittest.main()
