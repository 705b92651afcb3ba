"""Runs fixed models beside their originals under the real dbt-core. The warehouse is DuckDB, not BigQuery."""

import shutil
import tempfile
import unittest
from pathlib import Path

import duckdb

from project import Project

LAYOUTS = {
    "days": {"field": "day"},
    "months": {"field": "day", "granularity": "month"},
    "hours": {"field": "ts", "data_type": "timestamp", "granularity": "hour"},
    "years": {"field": "dt", "data_type": "datetime", "granularity": "year"},
    "ranges": {"field": "n", "data_type": "int64", "range": {"start": 0, "end": 5000, "interval": 10}},
}
MERGE = """{{{{ config(materialized='incremental', unique_key='id', partition_by={layout}{more}) }}}}
select id, day, ts, dt, n, v from {{{{ source('raw', 'batch') }}}}
where v >= (select max(v) from {{{{ source('raw', 'batch') }}}}) -- The last line is a comment.
"""
WATERMARK = """{{{{ config(materialized='incremental') }}}}
select id, {column} from {{{{ ref('plain_{name}') }}}}
{{% if is_incremental() %}}where {column} > (select max({column}) from {{{{ this }}}}){{% endif %}}
"""
MODELS = {name: MERGE.format(layout=layout, more="") for name, layout in LAYOUTS.items()} | {
    "staged": MERGE.format(layout=LAYOUTS["days"], more=", on_schema_change='fail'"),
    "filtered": MERGE.format(layout=LAYOUTS["days"], more=", incremental_predicates=['DBT_INTERNAL_DEST.v >= 0']"),
}
MARKS = {f"after_{name}": WATERMARK.format(name=name, column=LAYOUTS[name]["field"]) for name in LAYOUTS}
SOURCES = "sources: [{name: raw, schema: main, tables: [{name: batch}]}]"
# A row's id is its day, counted from the start of 2020. Rows with negative ids have no date.
BATCHES = {
    "first": "range(-2, 1500)",
    "stray": "(SELECT unnest([-1, 31, 1498, 1499, 1500]))",
    "empty": "range(0)",
    "scattered": "(FROM range(0, 900, 3) UNION ALL FROM range(1000, 1600, 50))",
}
ROWS = """CREATE OR REPLACE TABLE batch AS
    SELECT id::BIGINT AS id, day, dt::TIMESTAMPTZ AS ts, dt, day - DATE '2020-01-01' AS n, {version} AS v FROM (
        SELECT id, CASE WHEN id >= 0 THEN DATE '2020-01-01' + id::INT END AS day, day + to_hours(id % 24) AS dt
        FROM {ids} t(id))"""


class FixedModels(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, folder)
        models = MODELS | MARKS
        files = {f"models/{kind}/{kind}_{name}.sql": models[name] for name in models for kind in ("plain", "fixed")}
        cls.project = Project(folder, files | {"models/sources.yml": SOURCES})
        cls.before = cls.project.alarms()
        cls.probe = cls.project.prunelint("probe", "models/plain/plain_days.sql", "--only=1")
        cls.project.prunelint("check", "models/fixed", "--fix", "--unsafe-fixes")
        cls.jobs, cls.tables = {}, {}
        for version, (batch, ids) in enumerate(BATCHES.items()):
            cls.query(ROWS.format(version=version, ids=ids))
            cls.project.dbt("run")
            cls.jobs[batch] = cls.project.take_jobs()
            names = [name for (name,) in cls.query("SHOW TABLES")]
            cls.tables[batch] = {name: cls.query(f"SELECT t::VARCHAR FROM {name} t ORDER BY ALL") for name in names}

    @classmethod
    def query(cls, sql):
        with duckdb.connect(cls.project.folder / "store.duckdb") as db:
            return db.execute(f"SET TimeZone = 'UTC'; {sql}").fetchall()

    def merge(self, batch, model):
        return next(job for job in self.jobs[batch][model] if "merge into" in job)

    def test_the_fixed_models_are_quiet_and_the_others_are_judged_as_before(self):
        self.assertLessEqual({f"fixed_{name}" for name in MODELS | MARKS}, {model for model, _ in self.before})
        self.assertEqual(self.project.alarms(), [each for each in self.before if each[0].startswith("plain")])

    def test_each_table_is_the_same_after_every_batch(self):
        for batch, tables in self.tables.items():
            for name in MODELS | MARKS:
                self.assertEqual(tables[f"fixed_{name}"], tables[f"plain_{name}"], f"{name} after {batch}")
        self.assertEqual(len(self.tables["stray"]["fixed_days"]), 1503)

    def test_a_stray_row_adds_only_its_own_partition(self):
        tests = ['between DATE "2020-02-01" and DATE "2020-02-01"', 'between DATE "2024-02-07" and DATE "2024-02-09"']
        bound = " or ".join(f"DBT_INTERNAL_DEST.day {test}" for test in [*tests, "is null"])
        for name in ("days", "staged", "filtered"):
            self.assertIn(f"({bound})", self.merge("stray", f"fixed_{name}"))
        self.assertIn("DBT_INTERNAL_DEST.v >= 0", self.merge("stray", "fixed_filtered"))

    def test_an_empty_batch_reads_only_the_rows_without_a_date(self):
        self.assertIn("((DBT_INTERNAL_DEST.day is null))", self.merge("empty", "fixed_days"))

    def test_scattered_partitions_are_joined_at_their_narrowest_gaps(self):
        self.assertEqual(self.merge("scattered", "fixed_days").count(" between "), 13)

    def test_the_source_is_read_once_and_no_table_is_left(self):
        for name in MODELS:
            self.assertEqual(sum("`batch`" in job for job in self.jobs["stray"][f"fixed_{name}"]), 1, name)
        self.assertEqual([name for name in self.tables["stray"] if "tmp" in name], [])

    def test_other_models_send_one_merge_without_a_bound(self):
        self.assertEqual(len(self.jobs["stray"]["plain_days"]), 1)
        self.assertNotIn("DBT_INTERNAL_DEST.day", self.merge("stray", "plain_days"))

    def test_a_watermark_becomes_a_literal(self):
        self.assertIn('where day > (DATE "2024-02-08")', self.merge("stray", "fixed_after_days"))
        self.assertIn("where n > (1499)", self.merge("stray", "fixed_after_ranges"))

    def test_the_probe_runs_as_it_is_printed_and_counts_a_moved_key(self):
        self.query("UPDATE batch SET day = day + 1 WHERE id = 3")
        self.assertRegex(self.project.dbt("show", "--inline", self.probe), r"\| +312 \| +1 \|")


if __name__ == "__main__":
    unittest.main()
