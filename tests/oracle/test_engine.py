"""The engine gives BigQuery's results and refusals where DuckDB's own differ."""

import unittest
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import functions
from catalog import Target
from datatypes import DATE, InvalidError
from engine import TARGET, Run, Stored, prepare
from generate import generate
from run import warehouse
from scenes import SCENES, Scene

TABLE = Target(DATE, "DAY", mirrors=False, has_ddl=True)
RUN = Run(datetime(2018, 3, 1, 2))
TRUTHS = [
    "CURRENT_DATE('America/Los_Angeles') = '2018-02-28'",
    "DATE(TIMESTAMP '2018-02-28 18:15:00', '+05:45') = '2018-03-01'",
    "TIMESTAMP '2018-03-01 00:00:00+09' = '2018-02-28 15:00:00'",
    "TIMESTAMP(DATE '2017-10-15', 'America/Sao_Paulo') = '2017-10-15 03:00:00'",
    "TIMESTAMP(DATETIME '2017-11-05 01:30:00', 'America/Los_Angeles') = '2017-11-05 08:30:00'",
    "TIMESTAMP_TRUNC(TIMESTAMP '2017-11-05 09:30:00', HOUR, 'America/Los_Angeles') = '2017-11-05 09:00:00'",
    "TIMESTAMP_TRUNC(@at, HOUR, 'Asia/Kolkata') = '2018-03-01 01:30:00'",
    "TIMESTAMP_TRUNC(@at, MONTH, 'America/Los_Angeles') = '2018-02-01 08:00:00'",
    "EXTRACT(DATE FROM @at - INTERVAL 12 HOUR AT TIME ZONE 'Asia/Tokyo') = '2018-02-28'",
    "DATE_TRUNC(@day, WEEK) = '2018-02-25' AND DATE_TRUNC(@day, ISOWEEK) = '2018-02-26'",
    "LAST_DAY(@day, WEEK) = '2018-03-03' AND LAST_DAY(@day - 1) = '2018-02-28'",
    "DATE_ADD(DATE '2018-01-31', INTERVAL 1 MONTH) = '2018-02-28'",
    "@day - INTERVAL 4 HOUR = DATETIME '2018-02-28 20:00:00'",
    "DATE_DIFF(@day, @day - 1, MONTH) = 1",
    "DATETIME_DIFF(DATETIME(@at), DATETIME '2018-02-28 23:00:00', DAY) = 1",
    "TIMESTAMP_DIFF(TIMESTAMP '2018-02-28 23:00:00', @at, DAY) = 0",
    "FORMAT_TIMESTAMP('%F', @at, '-08:00') = '2018-02-28'",
    "LEAST(@day, NULL) IS NULL",
    "NOT @day IN UNNEST(ARRAY(SELECT day FROM raw.events WHERE FALSE))",
]
REFUSED_VALUES = [
    "@at > @day",
    "@at > DATETIME(@day)",
    "@at > @day - INTERVAL 1 DAY",
    "DATE_ADD(@day, INTERVAL 4 HOUR)",
    "TIMESTAMP_ADD(@at, INTERVAL 1 MONTH)",
    "@at - 1",
    "DATE(DATETIME(@at), 'Asia/Tokyo')",
    "TIMESTAMP(@at, 'Asia/Tokyo')",
    "DATE_TRUNC(@day, HOUR)",
    "DATE '2018-03-01 09:00:00'",
    "@day = '2018-03-01 00:00:00'",
    "DATE '9999-12-31' + 1",
]
REFUSED_SCRIPTS = [
    "TRUNCATE TABLE mart.date_by_day; DECLARE late DATE;",
    "DECLARE twice DATE; BEGIN DECLARE twice DATE; END;",
    "DECLARE start DATE DEFAULT @at;",
    "DECLARE days DEFAULT ARRAY(SELECT day FROM raw.events);",
    "UPDATE mart.date_by_day SET p = @at WHERE TRUE;",
    "MERGE mart.date_by_day t USING raw.events s ON id = 1 WHEN MATCHED THEN DELETE;",
]


class Engine(unittest.TestCase):
    def setUp(self) -> None:
        warehouse().enter(Scene("UTC", date(2018, 3, 1)))
        warehouse().fill_target(TABLE, "day", Stored.COMPLETE)

    def empties_the_target(self, script: str) -> bool:
        with warehouse().trial():
            warehouse().run(prepare(script, TABLE), RUN)
            return not warehouse().contents([TARGET])

    def test_values(self) -> None:
        for truth in TRUTHS:
            with self.subTest(truth):
                self.assertTrue(self.empties_the_target(f"DELETE FROM mart.date_by_day WHERE {truth};"))

    def test_refusals(self) -> None:
        for script in [*(f"DECLARE x DEFAULT {value};" for value in REFUSED_VALUES), *REFUSED_SCRIPTS]:
            with self.subTest(script), self.assertRaises(InvalidError):
                self.empties_the_target(script)

    def test_a_column_hides_a_variable(self) -> None:
        script = "DECLARE seen DATE DEFAULT @day; DELETE FROM mart.date_by_day WHERE seen != @day;"
        self.assertTrue(self.empties_the_target(script))

    def test_a_rollback_undoes_its_transaction(self) -> None:
        script = "BEGIN TRANSACTION; TRUNCATE TABLE mart.date_by_day; {} TRANSACTION;"
        self.assertTrue(self.empties_the_target(script.format("COMMIT")))
        self.assertFalse(self.empties_the_target(script.format("ROLLBACK")))

    def test_a_block_can_bound_a_merge_by_its_batch(self) -> None:
        script = """BEGIN
            DECLARE days ARRAY<DATE>; DECLARE low, high DATE;
            CREATE OR REPLACE TEMP TABLE batch AS (SELECT id, day FROM raw.events);
            SET days = ARRAY(SELECT DISTINCT day FROM batch WHERE day IS NOT NULL);
            SET (low, high) = (SELECT AS STRUCT MIN(day), MAX(day) FROM batch);
            MERGE mart.date_by_day T USING batch S
            ON T.id = S.id AND (T.p IN UNNEST(days) AND T.p BETWEEN low AND high OR T.p IS NULL)
            WHEN MATCHED THEN DELETE;
        END;"""
        self.assertTrue(self.empties_the_target(script))

    def test_zones_agree_with_the_tz_database(self) -> None:
        for scene in (each for each in SCENES if "/" in each.zone):
            warehouse().enter(scene)
            zone = ZoneInfo(scene.zone)
            both_ways = f"{functions.to_civil('ts', scene.zone)}, {functions.to_instant('ts', scene.zone)}"
            for moment, civil, instant in warehouse().rows(f"SELECT ts, {both_ways} FROM events WHERE id >= 0"):
                self.assertEqual(civil, moment.replace(tzinfo=UTC).astimezone(zone).replace(tzinfo=None))
                self.assertEqual(instant, moment.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None))

    def test_generated_scripts_are_valid_even_where_nothing_is_edited(self) -> None:
        for case in (generate(0, number) for number in range(500)):
            with self.subTest(case.script):
                prepare(case.script, case.target)


if __name__ == "__main__":
    unittest.main()
