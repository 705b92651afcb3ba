"""Runs BigQuery scripts on DuckDB, with a clock that the test controls."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any

import duckdb
import sqlglot
from sqlglot import exp

Rows = Counter[tuple[Any, ...]]

# Only the target has this column, so in ON it hides a variable of the same name.
TARGET_ONLY_COLUMN = "seen"
FIRST_DAY, DAYS = date(2026, 1, 15), 60


@cache
def parse(statement: str) -> exp.Expression:
    return sqlglot.parse_one(statement, read="bigquery")


def constant(value: object) -> exp.Expression:
    if isinstance(value, list):
        return exp.Array(expressions=[constant(element) for element in value])
    if isinstance(value, datetime):
        return parse(f"TIMESTAMP '{value.replace(tzinfo=None).isoformat(' ')}'").copy()
    return parse(f"DATE '{value}'" if value else "CAST(NULL AS DATE)").copy()


class Warehouse:
    """raw.s has a row for each of several instants on each day, and some with NULL dates."""

    def __init__(self) -> None:
        self.db = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        self.db.execute(f"""
            SET TimeZone = 'UTC';
            CREATE SCHEMA raw; CREATE SCHEMA mart;
            CREATE TABLE raw.grid AS
            SELECT (row_number() OVER (ORDER BY n, moment))::BIGINT AS id, (DATE '{FIRST_DAY}' + n::INT) AS day,
                   ((DATE '{FIRST_DAY}' + n::INT) + moment::TIME)::TIMESTAMPTZ AS ts
            FROM range({DAYS}) days(n),
                 unnest(['00:00:00', '00:00:00.000001', '05:00:00', '12:00:00', '23:59:59.999999']) moments(moment);
            INSERT INTO raw.grid VALUES (-1, NULL, NULL), (-2, NULL, NULL);
        """)

    def translate(self, statement: str, values: dict[str, object], now: datetime) -> str:
        def substitute(node: exp.Expression) -> exp.Expression:
            if isinstance(node, exp.CurrentTimestamp):
                return constant(now)
            if isinstance(node, exp.CurrentDate):
                zone = node.this or "'UTC'"
                return parse(f"DATE(TIMESTAMP '{now.replace(tzinfo=None)}', {zone})").copy()
            if isinstance(node, exp.Parameter):
                return constant(values["@" + node.name])
            if isinstance(node, exp.Column) and not node.table and node.name in values:
                hidden = node.name == TARGET_ONLY_COLUMN and not node.find_ancestor(exp.Select)
                return exp.column(node.name, table="t") if hidden else constant(values[node.name])
            return node

        def keep_dates(node: exp.Expression) -> exp.Expression:
            """DuckDB turns a DATE into a TIMESTAMP where BigQuery does not."""
            if isinstance(node, exp.DateAdd | exp.DateSub | exp.DateTrunc):
                node.set("this", node.this.transform(keep_dates))
                return exp.cast(node, "DATE")
            return node

        return parse(statement).transform(substitute).transform(keep_dates).sql("duckdb")

    def run(self, script: str, setup: Sequence[str], start: datetime, pace: timedelta) -> tuple[Rows, Rows]:
        """The rows of mart.t before and after. `setup` is DuckDB's own SQL; each statement starts `pace` later."""
        values: dict[str, object] = {"@day": date(2026, 2, 24), "@at": datetime(2026, 2, 10, 7, 30, tzinfo=UTC)}
        self.db.execute("BEGIN")
        try:
            for statement in setup:
                self.db.execute(statement)
            before = self.rows()
            now = start
            for statement in filter(None, (each.strip() for each in script.split(";"))):
                verb, name, *_ = statement.split()
                if verb not in ("DECLARE", "SET"):
                    self.db.execute(self.translate(statement, values, now))
                    now += pace
                elif value := statement.partition(" DEFAULT " if verb == "DECLARE" else " = ")[2]:
                    values[name] = self.db.execute(self.translate(f"SELECT {value}", values, now)).fetchall()[0][0]
            return before, self.rows()
        finally:
            self.db.execute("ROLLBACK")

    def rows(self) -> Rows:
        return Counter(self.db.execute("SELECT id, p::VARCHAR, v FROM mart.t").fetchall())
