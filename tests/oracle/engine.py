"""Runs BigQuery scripts on DuckDB, over data and with a clock that the caller picks."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum
from typing import Any

import duckdb

from catalog import DECLARED, HIDING_COLUMN, SOURCES, UNDECLARED, Target
from datatypes import DATE, INT64, TIMESTAMP, InvalidError, UnsupportedError, constant, storage
from dialect import parse
from queries import (
    CLOCK,
    DAY_PARAMETER,
    INSTANT_PARAMETER,
    NUMBER_PARAMETER,
    RUN_DATE_PARAMETER,
    Relation,
    Scope,
    Translator,
)
from scenes import Density, Scene
from scripts import Assign, Execute, Program, Refuse, Tick, Wait, compile_script

TARGET = "main.target"
SLOT = re.compile("«(.*?)»")


class Stored(Enum):
    """What an earlier load left in the target."""

    COMPLETE = "the target holds every event"
    STABLE = "some events are new, and each stored row has its event's partition value"
    MOVED = "some events are new, and some stored rows have another partition value than their event"


@dataclass(frozen=True)
class Run:
    now: datetime
    wait: timedelta = timedelta()  # The clock moves by this much where the script lets time pass.
    tick: timedelta = timedelta()  # It moves by this much after each statement outside a transaction.

    def __str__(self) -> str:
        return f"the clock, parameters and watermarks stand at {self.now} UTC, and time passes by {self.wait}"


def tables_for(target: Target) -> dict[str, Relation]:
    datasets = (DECLARED, UNDECLARED)
    sources = {f"{each}.{name}": Relation(name, columns) for name, columns in SOURCES.items() for each in datasets}
    return sources | {target.name: Relation(TARGET, target.columns)}


def prepare(script: str, target: Target) -> Program:
    return compile_script(script, tables_for(target))


class Engine:
    def __init__(self) -> None:
        self.db = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        # On tables this small, these optimizers cost more time than they save.
        self.db.execute("""
            SET TimeZone = 'UTC';
            SET disabled_optimizers = 'statistics_propagation, compressed_materialization, join_filter_pushdown';
            CREATE MACRO in_array(x, items) AS CASE
                WHEN coalesce(len(items), 0) = 0 THEN false
                WHEN list_contains(items, x) THEN true
                WHEN x IS NOT NULL AND len(items) = list_count(items) THEN false END;
        """)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever is run inside is undone."""
        self.db.begin()
        try:
            yield
        finally:
            self.db.rollback()

    def execute(self, program: Program, run: Run) -> None:
        now = run.now
        values = {
            DAY_PARAMETER: constant(now, DATE).sql,
            RUN_DATE_PARAMETER: constant(now, DATE).sql,
            INSTANT_PARAMETER: constant(now, TIMESTAMP).sql,
            NUMBER_PARAMETER: str(100 + now.day),
        }
        for step in program.steps:
            values[CLOCK] = constant(now, TIMESTAMP).sql
            match step:
                case Wait():
                    now += run.wait
                # Passing a midnight between two statements is bad luck, and proves nothing about every run.
                case Tick() if (now + run.tick).hour == now.hour:
                    now += run.tick
                case Refuse(sql, message) if self.rows(f"SELECT {SLOT.sub(lambda found: values[found[1]], sql)}")[0][0]:
                    raise InvalidError(message)
                case Execute(sql):
                    self.rows(SLOT.sub(lambda found: values[found[1]], sql))
                case Assign(variable, sql, kind):
                    [(text,)] = self.rows(f"SELECT CAST({SLOT.sub(lambda found: values[found[1]], sql)} AS VARCHAR)")
                    if kind.endswith("[]") and "NULL" in (text or ""):
                        raise InvalidError(f"the array {variable} has a NULL element")
                    values[variable] = f"CAST(NULL AS {kind})" if text is None else f"CAST($${text}$$ AS {kind})"

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        try:
            return self.db.execute(sql).fetchall()
        except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.OutOfRangeException) as error:
            raise InvalidError(str(error).splitlines()[0]) from error
        except duckdb.Error as error:
            raise UnsupportedError(str(error).splitlines()[0]) from error

    def digest(self, tables: Iterable[str]) -> list[tuple[Any, ...]]:
        # The hash is taken twice, as DuckDB's way of joining a row's hashes could let two changes cancel in the sum.
        return [self.rows(f"SELECT count(*), sum(hash(hash(*COLUMNS(*)))) FROM {table}")[0] for table in tables]

    def contents(self, tables: Iterable[str]) -> list[str]:
        return [f"{table} {row}" for table in tables for (row,) in self.rows(f"SELECT r::VARCHAR FROM {table} r")]


class Warehouse(Engine):
    """Holds the sources of each scene in a schema of their own, so that they are built only once."""

    def __init__(self) -> None:
        super().__init__()
        self.schemas: dict[tuple[Scene, Density], str] = {}

    def enter(self, scene: Scene, density: Density = Density.USUAL) -> None:
        is_new = (scene, density) not in self.schemas
        schema = self.schemas.setdefault((scene, density), f"scene_{len(self.schemas)}")
        if is_new:
            self.db.execute(f"CREATE SCHEMA {schema}")
        self.db.execute(f"SET search_path = '{schema},main'")
        if is_new:
            self.fill_sources(scene, density)

    def fill_sources(self, scene: Scene, density: Density) -> None:
        """In the usual data an event's columns are unrelated, so that a bound taken from the wrong one shows.

        In denser data they agree, so that a row can pass filters on several of them.
        """
        instants, dense = scene.instants(density), density is not Density.USUAL
        listed = ",".join(map(str, instants))
        self.db.execute(f"""
            CREATE TABLE instants AS SELECT row_number() OVER (ORDER BY instant) - 1 AS place, instant
            FROM (SELECT unnest(string_split('{listed}', ','))::TIMESTAMP AS instant)
        """)
        for table, stride in (("events", 0), ("details", 0 if dense else 97)):
            ts, dt, day = (
                f"(own.place + {stride + (0 if dense else offset)}) % {len(instants)}" for offset in (0, 211, 401)
            )
            self.db.execute(f"""
                CREATE TABLE {table} AS
                SELECT own.place AS id, c.instant::DATE AS day, b.instant AS dt, a.instant AS ts,
                       a.place % {2000 if dense else 300} - 20 AS n,
                       a.instant + to_days((own.place % 3)::INT) AS loaded, own.place % 7 + 1 AS v
                FROM instants own JOIN instants a ON a.place = {ts} JOIN instants b ON b.place = {dt}
                JOIN instants c ON c.place = {day} ORDER BY id;
                INSERT INTO {table} (id, v) SELECT -1 - range, 1 FROM range(6);
            """)
        self.db.execute("""
            CREATE TABLE changes AS SELECT events.*, range AS version FROM events, range(2);
            CREATE TABLE progress (day DATE, dt TIMESTAMP, ts TIMESTAMP, n BIGINT);
        """)

    def fill_target(self, target: Target, value: str, stored: Stored) -> None:
        """`value` is the partition value of an event, in BigQuery's dialect."""
        scope = Scope({"events": SOURCES["events"]})
        own = Translator({}, checks_range=False).value(parse(value), scope).sql
        columns = {name: name for name in target.columns} | {target.column: "own"}
        if HIDING_COLUMN in columns:
            columns[HIDING_COLUMN] = "DATE '2030-01-01'"
        if stored is not Stored.COMPLETE:
            columns["v"] = "id % 2"
        if stored is Stored.MOVED:
            day, hour = ("1", "1") if target.type == INT64 else ("INTERVAL 1 DAY", "INTERVAL 1 HOUR")
            moves = [f"own - 40 * {day}", f"own - {day}", f"own + {day}", f"own - 2 * {day}", f"own - {hour}", "NULL"]
            cases = " ".join(f"WHEN {2 * place} THEN {moved}" for place, moved in enumerate(moves))
            columns[target.column] = f"CASE id % 17 {cases} ELSE own END"
        items = ", ".join(f"CAST({sql} AS {storage(target.columns[name])}) AS {name}" for name, sql in columns.items())
        kept = "TRUE" if stored is Stored.COMPLETE else "id % 11 != 5"
        self.db.execute(
            f"CREATE OR REPLACE TABLE {TARGET} AS SELECT {items} FROM (SELECT *, {own} AS own FROM events) WHERE {kept}"
        )

    def note_loaded_rows(self, target: Target, column: str) -> None:
        """Lists the target's rows. Each is dated by its event's time, and not by the start of its partition."""
        dated = "NULL" if target.type == INT64 else f"e.{column}::TIMESTAMP"
        self.db.execute(f"""
            CREATE OR REPLACE TABLE main.due AS
            SELECT id, t.{target.column} AS own, coalesce({dated}, TIMESTAMP '-infinity') AS dated
            FROM {TARGET} t JOIN events e USING (id)
        """)

    def excuse_missing_rows(self) -> None:
        self.db.execute(f"DELETE FROM due WHERE id NOT IN (SELECT id FROM {TARGET})")

    def duplicated_and_lost(self, target: Target, until: datetime) -> tuple[bool, bool]:
        """Whether a listed row of that time or earlier is now there twice, and whether one has left its partition."""
        [(duplicated, lost)] = self.rows(f"""
            SELECT bool_or(copies > 1), bool_or(kept = 0) FROM (
                SELECT count(t.id) AS copies, count(t.id) FILTER (t.{target.column} IS NOT DISTINCT FROM own) AS kept
                FROM due LEFT JOIN {TARGET} t USING (id) WHERE dated <= TIMESTAMP '{until}' GROUP BY due.id)
        """)
        return bool(duplicated), bool(lost)

    def run(self, program: Program, run: Run) -> None:
        now = run.now
        if any("progress" in step.sql for step in program.steps if isinstance(step, Execute | Assign)):
            marks = f"'{now.date()}', '{now}', '{now}', {100 + now.day}"
            self.db.execute(f"DELETE FROM progress; INSERT INTO progress VALUES ({marks})")
        self.execute(program, run)
