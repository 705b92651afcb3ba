"""Composes whole scripts at random. They make no use of what prunelint concludes."""

from dataclasses import dataclass

from catalog import COLUMN_OF_TYPE, DECLARED, EVENT_COLUMNS, GRAINS, HIDING_COLUMN, UNDECLARED, Target
from datatypes import DATE, DATETIME, INT64, TIMESTAMP
from hosts import in_python
from scenes import SCENES, Scene
from scripts import TIME_PASSES
from sources import Sources
from terms import Dice, Term, Tests, Values, Wrappers

GRAIN_WEIGHTS = {"HOUR": 1.5, "DAY": 7, "MONTH": 1.5, "YEAR": 0.5, "RANGE": 1}


@dataclass(frozen=True)
class Case:
    """A script, with what its author knows of it."""

    name: str
    scene: Scene
    target: Target
    column: str  # An event's partition value comes from this column.
    value: str  # This expression gives that value.
    script: str
    keeps_values: bool = True  # The source sends each event with that value, so data can meet the stability condition.
    matches_moved_rows: bool = False  # ON itself looks for a key in other partitions.
    has_one_window: bool = True  # Two windows that agree are all it takes to keep every row, once.
    retention: str = ""  # This part of the script deletes old rows on purpose.
    appends: bool = False  # The script replaces nothing, so no error about its windows can be true.
    python: str = ""  # This program sends the script, and is what prunelint is given.

    @property
    def statements(self) -> int:
        return self.script.count(";\n") - self.script.count(TIME_PASSES)


class Composer:
    def __init__(self, name: str) -> None:
        self.name = name
        self.dice = dice = Dice(name)
        # What surrounds a load has dice of its own, so that a case keeps its load when more is added here.
        self.setting = Dice(f"{name}-setting")
        self.scene = dice.choice(SCENES)
        kind = dice.weighted({DATE: 9, TIMESTAMP: 7, DATETIME: 3, INT64: 1})
        grain = dice.weighted({grain: GRAIN_WEIGHTS[grain] for grain in GRAINS[kind]})
        self.target = Target(kind, grain, mirrors=dice.chance(0.2), has_ddl=dice.chance(0.85))
        self.stored = f"t.{self.target.column}"
        self.wrap = Wrappers(dice, self.scene)
        self.values = Values(self.wrap, dice.choice([DECLARED, UNDECLARED]), numeric=kind == INT64)
        self.tests = Tests(self.values)
        self.earlier: list[str] = []
        self.matches_moved_rows = self.repairs = self.appends = False
        self.retention = ""

    def case(self) -> Case:
        load = self.dice.weighted({self.upsert: 9, self.change: 7, self.reload: 7, self.append: 0.1})
        self.name_the_anchor(may_hide=load == self.upsert, for_merge=load == self.reload)
        self.sources = Sources(self.tests, self.target, *self.partition_value())
        steps = self.surrounded(load()) + self.second_reader()
        script = "".join(f"{step};\n" for step in [*self.values.declarations, *steps])
        return Case(
            self.name,
            self.scene,
            self.target,
            self.sources.column,
            self.sources.value.sql.format(self.sources.column),
            script,
            self.sources.keeps_values,
            self.matches_moved_rows,
            self.sources.has_one_window and not self.repairs,
            self.retention,
            self.appends,
            in_python(script, self.setting) if self.setting.chance(0.15) else "",
        )

    def second_reader(self) -> list[str]:
        """It would see the difference if an edit put more rows, or fewer, in the staged table."""
        is_staged = any(step.startswith("CREATE TEMP TABLE batch") for step in self.earlier)
        count = f"UPDATE {self.values.dataset}.progress SET n = (SELECT COUNT(*) FROM batch) WHERE TRUE"
        return [count] if is_staged and self.setting.chance(0.3) else []

    def name_the_anchor(self, *, may_hide: bool, for_merge: bool) -> None:
        # A reload may put its values in ON, where BigQuery takes no subquery that reads a table.
        anchor = self.values.anchor
        if self.dice.chance(0.25) or (for_merge and self.values.origin == "watermark"):
            hides = may_hide and anchor.type == DATE and not self.target.mirrors and self.dice.chance(0.25)
            self.values.anchor = self.values.declare(anchor, HIDING_COLUMN if hides else "")

    def partition_value(self) -> tuple[str, Term]:
        """The column of the events that it comes from, and a template over that column."""
        kind = self.target.type
        if self.target.mirrors or kind == INT64:
            column = COLUMN_OF_TYPE[kind]
        else:
            column = self.dice.weighted({"day": 1.0, "dt": 1} | {COLUMN_OF_TYPE[kind]: 4} | {"ts": 7})
        value = Term("{0}", EVENT_COLUMNS[column])
        return column, value if self.target.mirrors else self.wrap.as_type(self.wrap.nest(value, 6, 3, 0.8, 0.2), kind)

    def bound(self) -> str:
        """A window on the target, which may or may not agree with the source's."""
        if self.sources.value.sql == "{0}" and self.dice.chance(0.15):
            return self.sources.window.format(self.stored)
        if self.dice.chance(0.4):
            return self.tests.echo(self.target.type).format(self.stored)
        return self.tests.window(self.target.type, 6, 3.5, 0.4, 0.1).format(self.stored)

    def interruption(self) -> list[str]:
        """What may happen between two steps to make a value of the first stale in the second."""
        steps = [TIME_PASSES] if self.values.origin == "clock" and self.dice.chance(0.7) else []
        if self.values.variables and self.dice.chance(0.35):
            variable = self.dice.choice(self.values.variables)
            steps.append(f"SET {variable.sql} = {self.wrap.as_type(self.wrap.shift(variable), variable.type).sql}")
        if self.values.origin == "watermark" and self.dice.chance(0.5):
            later = "day = day + 2, dt = dt + INTERVAL 2 DAY, ts = ts + INTERVAL 2 DAY, n = n + 20"
            steps.append(f"UPDATE {self.values.dataset}.progress SET {later} WHERE TRUE")
        return steps

    def source(self) -> str:
        """An item of FROM. It may be a table that earlier steps have staged."""
        query = self.sources.query()
        if not self.dice.chance(0.3):
            return f"({query})"
        self.earlier.append(f"CREATE TEMP TABLE batch AS {query}")
        match self.dice.weighted({"kept": 12, "refilled": 2, "extended": 1, "trimmed": 1, "moved": 1}):
            case "refilled":
                self.sources.window = self.sources.new_window()
                refill = ["TRUNCATE TABLE batch", f"INSERT INTO batch {self.sources.query()}"]
                end = self.dice.choice(["", "COMMIT", "ROLLBACK", "ROLLBACK"])
                self.earlier += ["BEGIN TRANSACTION", *refill, f"{end} TRANSACTION"] if end else refill
            case "extended":
                self.sources.window, self.sources.has_one_window = self.sources.new_window(), False
                self.earlier.append(f"INSERT INTO batch {self.sources.branch('id NOT IN (SELECT id FROM batch)')}")
            case "trimmed":
                test = self.tests.window(self.target.type, 1).format(self.target.column)
                self.earlier.append(f"DELETE FROM batch WHERE {test}")
            case "moved":
                column, kind = self.target.column, self.target.type
                moved = self.wrap.as_type(self.wrap.shift(Term(column, kind)), kind)
                self.earlier.append(f"UPDATE batch SET {column} = {moved.sql} WHERE v = 1")
                self.sources.keeps_values = self.sources.has_one_window = False
        self.earlier += self.interruption()
        return self.dice.choice(["batch", "(SELECT * FROM batch)"])

    def tie(self) -> str:
        """How a match relates the two partition values, as the end of a condition."""
        ours, theirs, kind = self.stored, f"s.{self.target.column}", self.target.type
        earlier = self.wrap.as_type(self.wrap.shift(Term(theirs, kind), backward=1), kind).sql
        both = self.wrap.once(Term("{0}", kind)).sql
        plain = {
            "": 7,
            f"{ours} = {theirs}": 7,
            f"{theirs} = {ours}": 1,
            f"({ours} = {theirs} OR ({ours} IS NULL AND {theirs} IS NULL))": 1,
            f"{ours} IS NOT DISTINCT FROM {theirs}": 1,
            f"({ours} = {theirs} OR t.v = 0)": 0.5,
            f"{both.format(ours)} = {both.format(theirs)}": 2,
        }
        apart = {
            f"{ours} = {earlier}": 0.7,
            f"{ours} BETWEEN {earlier} AND {theirs}": 0.8,
            f"{ours} {self.dice.choice(['<', '<=', '>', '>='])} {theirs}": 0.5,
        }
        tie = self.dice.weighted(plain | apart)
        self.matches_moved_rows = tie in apart
        return f" AND {tie}" if tie else ""

    def inserted(self) -> str:
        return "" if self.target.mirrors else " (id, p, v)"

    def insert_clause(self, condition: str = "") -> str:
        values = "ROW" if self.target.mirrors else "(id, p, v) VALUES (s.id, s.p, s.v)"
        return f"\nWHEN NOT MATCHED{condition} THEN INSERT {values}"

    def update(self) -> str:
        items = ["v = s.v"]
        if self.dice.chance(0.1):
            items.append(f"{self.target.column} = s.{self.target.column}")
        # Without DDL, only this shows that the target has the column. Otherwise it stays unknown.
        if self.values.anchor.sql == HIDING_COLUMN and self.setting.chance(0.5):
            items.append(f"{HIDING_COLUMN} = NULL")
        return f"SET {', '.join(items)}"

    def upsert(self) -> list[str]:
        """A keyed change with no bound on its target."""
        source, match = self.source(), f"t.id = s.id{self.tie()}"
        match self.dice.weighted({"merge": 17, "update": 2, "delete": 1}):
            case "update":
                return [f"UPDATE {self.target.name} t {self.update()} FROM {source} s WHERE {match}"]
            case "delete":
                return [f"DELETE FROM {self.target.name} t WHERE EXISTS (SELECT 1 FROM {source} s WHERE {match})"]
        may_test = "SELECT" not in self.values.anchor.sql and self.values.anchor.sql != HIDING_COLUMN
        late = f" AND {self.bound()}" if may_test and self.dice.chance(0.15) else ""
        clauses = f"\nWHEN MATCHED{late} THEN UPDATE {self.update()}"
        if self.dice.chance(0.1):
            clauses = f"\nWHEN MATCHED AND s.v = 1 THEN DELETE{clauses}"
            self.repairs = True
        if self.dice.chance(0.85):
            narrowed = may_test and self.dice.chance(0.12)
            test = self.tests.window(self.target.type, 3, 1).format(f"s.{self.target.column}") if narrowed else ""
            clauses += self.insert_clause(test and f" AND {test}")
        if may_test and self.dice.chance(0.06):
            clauses += f"\nWHEN NOT MATCHED BY SOURCE AND {self.bound()} THEN UPDATE SET v = -1"
        return [f"MERGE {self.target.name} t USING {source} s\nON {match}{clauses}"]

    def change(self) -> list[str]:
        """An UPDATE or a DELETE whose test wraps the partition column, or takes its value from a subquery."""
        kind, dataset = self.target.type, self.values.dataset
        column = self.dice.choice([self.stored, self.target.column])
        if self.dice.chance(0.06):
            test = f"{self.stored} IN (SELECT {COLUMN_OF_TYPE[kind]} FROM {dataset}.details WHERE v = 3)"
        elif self.target.has_ddl and self.dice.chance(0.02):
            # Only the target has a `v`, so the subquery is correlated.
            test = f"{column} >= (SELECT MAX({COLUMN_OF_TYPE[kind]}) FROM {dataset}.progress WHERE v > 0)"
        else:
            bare = 6 if "SELECT" in self.values.anchor.sql else 0.2
            test = self.tests.window(kind, bare, 6, 3, 1).format(column)
        test = self.dice.weighted({"{}": 8, "v < 9 AND {}": 1, "({}) AND v = 1": 1, "{} OR v = 1": 0.3}).format(test)
        if self.dice.chance(0.4):
            self.earlier += self.interruption()
        verb = self.dice.choice(["DELETE FROM {} t", "UPDATE {} t SET v = -1"]).format(self.target.name)
        return [f"{verb} WHERE {test}"]

    def reload(self) -> list[str]:
        """A load with a window on each side."""
        source, bound = self.source(), self.bound()
        merge = f"MERGE {self.target.name} t USING {source} s\nON"
        upsert = f"\nWHEN MATCHED THEN UPDATE {self.update()}{self.insert_clause()}"
        clear = self.dice.weighted({f" AND {bound}": 6, "": 1})
        clear = f"\nWHEN NOT MATCHED BY SOURCE{clear} THEN DELETE"
        insert = f"INSERT INTO {self.target.name}{self.inserted()} "
        insert += source[1:-1] if source.startswith("(") else f"SELECT * FROM {source}"
        match self.dice.weighted({"keyed": 3, "overwrite": 3, "sync": 1, "two steps": 4}):
            case "keyed":
                equated = f" AND {self.stored} = s.{self.target.column}" if self.dice.chance(0.3) else ""
                steps = [f"{merge} t.id = s.id{equated} AND {bound}{upsert}"]
            case "overwrite":
                steps = [f"{merge} FALSE{clear}{self.insert_clause()}"]
            case "sync":
                steps = [f"{merge} t.id = s.id{upsert}{clear}"]
            case _:
                between = self.interruption() if self.dice.chance(0.15) else []
                self.repairs = any(step != TIME_PASSES for step in between)
                steps = [f"DELETE FROM {self.target.name} t WHERE {bound}", *between, insert]
        return steps + (self.repair() if self.dice.chance(0.15) else [])

    def repair(self) -> list[str]:
        """A later statement that takes out duplicates, or puts lost rows back."""
        self.repairs = True
        table = self.target.name
        rebuild = f"CREATE OR REPLACE TABLE {table} PARTITION BY {self.target.partitioning} AS SELECT"
        every = self.sources.branch(f"id NOT IN (SELECT id FROM {table})", filtered=False)
        rank = f"ROW_NUMBER() OVER (PARTITION BY id ORDER BY {', '.join(self.target.columns)})"
        newest = f"* FROM {table} WHERE TRUE QUALIFY {rank} = 1"
        return [self.dice.choice([f"{rebuild} {newest}", f"INSERT INTO {table}{self.inserted()} {every}"])]

    def expiry(self, *operators: str) -> str:
        """A DELETE of rows that lie months before every window."""
        day = f"{self.wrap.as_type(self.values.anchor, DATE).sql} - 90"
        column = self.wrap.as_type(Term(self.target.column, self.target.type), DATE).sql
        return f"DELETE FROM {self.target.name} WHERE {column} {self.dice.choice(operators)} {day}"

    def append(self) -> list[str]:
        """An INSERT of the newest day, beside a DELETE of what has expired."""
        if self.target.type == INT64:
            return self.change()
        self.appends = True
        day = self.wrap.as_type(Term("{0}", EVENT_COLUMNS[self.sources.column]), DATE).sql
        self.sources.window = f"{day} = {self.wrap.as_type(self.values.anchor, DATE).sql} - 1"
        return [self.expiry("=", "<"), f"INSERT INTO {self.target.name}{self.inserted()} {self.sources.branch()}"]

    def surrounded(self, steps: list[str]) -> list[str]:
        if self.dice.chance(0.1) and not any(step.startswith("CREATE") for step in steps):
            end = self.dice.weighted({"COMMIT": 9, "ROLLBACK": 1})
            steps = ["BEGIN TRANSACTION", *steps, f"{end} TRANSACTION"]
        steps = self.earlier + steps
        if self.target.type != INT64 and self.values.anchor.sql != HIDING_COLUMN and self.dice.chance(0.05):
            expiry = self.expiry("<", "<=")
            self.retention = ";\n".join([*self.values.declarations, expiry])
            # At the end, it must see the values that it would have seen at the start.
            stale = any(step.startswith(("SET", "UPDATE")) for step in steps)
            steps.insert(0 if stale else self.dice.choice([0, len(steps)]), expiry)
        if self.dice.chance(0.05):
            steps = ["BEGIN\n" + steps[0], *steps[1:], "END"]
        return steps


def generate(seed: int, number: int) -> Case:
    """Each case has dice of its own, so that one can be made again without those before it."""
    return Composer(f"{seed}-{number}").case()
