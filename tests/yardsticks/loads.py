"""Composes incremental loads at random. Nothing here knows whether a load is sound: only its runs say so."""

from dataclasses import dataclass, replace
from enum import Enum

from terms import Dice

# A query has these marks, which each framework spells in its own way. A table is marked as `«orders»`.
BATCH, AND_BATCH, THIS, RUN_DATE, UPSTREAM = "«batch»", "«and batch»", "«this»", "«run date»", "«staged»"
DAY = "order_day"
INSTANTS = ("ordered_at", "loaded_at")


class Framework(Enum):
    SCRIPT = "script"
    DBT = "dbt"
    DATAFORM = "dataform"


class Write(Enum):
    APPEND = "append"
    UPSERT = "upsert"
    ADD = "add to the stored figure"
    INSERT_MISSING = "insert missing keys"
    REPLACE_RANGE = "delete a range, then insert"
    OVERWRITE_RANGE = "overwrite a range"
    REPLACE_PARTITIONS = "overwrite the batch's partitions"
    REBUILD = "rebuild"


WRITES = {
    Framework.SCRIPT: dict(zip(Write, (3, 8, 1, 2, 5, 2, 2, 0.3), strict=True)),
    Framework.DBT: dict(zip(Write, (3, 9, 0, 1, 2, 1, 7, 0.3), strict=True)),
    Framework.DATAFORM: dict(zip(Write, (3, 9, 0, 1, 6, 0, 0, 0.3), strict=True)),
}


@dataclass(frozen=True)
class Step:
    """One select, which reads the one before it as `{input}` and has a place `{where}` for a filter."""

    name: str
    sql: str
    columns: tuple[str, ...]
    key: tuple[str, ...]


@dataclass(frozen=True)
class Filter:
    name: str
    test: str = ""  # It holds on incremental runs.
    end: str = ""  # A load of periods that have ended has this test on its first build too.
    stored: str = ""  # This is the same window on the table's own columns, if it can be said there.


@dataclass(frozen=True)
class Load:
    name: str
    framework: Framework
    write: Write
    shape: str
    query: str
    upstream: str  # It is the query of the model that `query` reads, if it reads one.
    materialization: str
    batch: Filter
    columns: tuple[str, ...]
    key: tuple[str, ...]
    target_test: str  # It picks what is deleted, or bounds what is matched.
    is_by_month: bool
    has_types: bool  # The sources' DDL is given.

    @property
    def traits(self) -> list[str]:
        return [self.framework.value, self.write.value, self.batch.name, *self.shape.split(", ")]


def listed(columns: tuple[str, ...], prefix: str = "") -> str:
    return ", ".join(f"{prefix}{column}" for column in columns)


class Steps:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.day = dice.choice([DAY, "DATE(ordered_at)"])

    def read(self, table: str = "orders") -> Step:
        day = DAY if self.day == DAY else f"{self.day} AS {DAY}"
        sql = f"SELECT order_id, customer_id, amount, {day}, ordered_at, loaded_at FROM «{table}» AS o{{where}}"
        return Step("read", sql, ("order_id", "customer_id", "amount", DAY, *INSTANTS), ("order_id",))

    def after(self, step: Step, *, is_first: bool) -> Step:
        kinds = {self.group: 6.0, self.pick: 4, self.window: 3, self.lookup: 2, self.distinct: 0.5}
        if "customer_id" not in step.columns:
            kinds = {self.window: 1}
        return self.dice.weighted(kinds | ({self.union: 2, self.children: 2} if is_first else {}))(step)

    def passed_on(self, step: Step) -> Step:
        return replace(step, name="", sql=f"SELECT {listed(step.columns)} FROM {{input}} AS o{{where}}")

    def lookup(self, step: Step) -> Step:
        if "tier" in step.columns:
            return self.passed_on(step)
        join = f"{self.dice.choice(['JOIN', 'LEFT JOIN'])} «customers» AS c ON c.customer_id = o.customer_id"
        sql = f"SELECT {listed(step.columns, 'o.')}, c.tier FROM {{input}} AS o {join}{{where}}"
        return Step("lookup", sql, (*step.columns, "tier"), step.key)

    def children(self, step: Step) -> Step:
        own = listed(step.columns, "o.")
        if self.dice.chance(0.5):
            sql = (
                f"SELECT {own}, p.parcel_id FROM {{input}} AS o JOIN «parcels» AS p ON p.order_id = o.order_id{{where}}"
            )
            return Step("join of children", sql, (*step.columns, "parcel_id"), ("parcel_id",))
        weights = "(SELECT order_id, SUM(weight) AS weight FROM «parcels» GROUP BY order_id)"
        sql = f"SELECT {own}, p.weight FROM {{input}} AS o LEFT JOIN {weights} AS p ON p.order_id = o.order_id{{where}}"
        return Step("join of totals", sql, (*step.columns, "weight"), step.key)

    def union(self, step: Step) -> Step:
        other = self.read("refunds").sql.replace("{where}", "")
        if self.dice.chance(0.6):
            other = f"SELECT {listed(step.columns)} FROM ({other}) AS o{{where}}"
        return replace(step, name="union", sql=f"{self.passed_on(step).sql}\nUNION ALL\n{other}")

    def unit(self) -> tuple[str, ...]:
        return self.dice.choice([(DAY,), ("customer_id", DAY), ("customer_id",)])

    def group(self, step: Step) -> Step:
        key = self.unit()
        extreme = self.dice.choice(["MAX", "MAX", "MIN"])
        times = [
            each
            for each in (DAY, *INSTANTS)
            if each in step.columns and each not in key and (each == DAY or self.dice.chance(0.4))
        ]
        figure = self.dice.choice(["SUM(amount)", "COUNT(*)", "MAX(amount)"])
        by_month = DAY in key and self.dice.chance(0.2)
        terms = [f"DATE_TRUNC(o.{DAY}, MONTH)" if by_month and each == DAY else f"o.{each}" for each in key]
        items = [f"{term} AS {name}" for term, name in zip(terms, key, strict=True)]
        items += [f"{figure} AS amount", *(f"{extreme}(o.{each}) AS {each}" for each in times)]
        sql = f"SELECT {', '.join(items)} FROM {{input}} AS o{{where}} GROUP BY {listed(key)}"
        return Step("group by month" if by_month else "group", sql, (*key, "amount", *times), key)

    def order(self, step: Step, direction: str = "") -> str:
        """It ends in the key, so that no rows tie."""
        time = self.dice.choice([each for each in (DAY, *INSTANTS) if each in step.columns])
        return ", ".join(f"o.{each}{direction}" for each in dict.fromkeys((time, *step.key)))

    def pick(self, step: Step) -> Step:
        key, is_newest = self.unit(), self.dice.chance(0.75)
        rank = f"ROW_NUMBER() OVER (PARTITION BY {listed(key, 'o.')} ORDER BY {self.order(step, ' DESC' * is_newest)})"
        sql = f"{self.passed_on(step).sql} QUALIFY {rank} = 1"
        return Step("newest row" if is_newest else "oldest row", sql, step.columns, key)

    def window(self, step: Step) -> Step:
        if "figure" in step.columns:
            return self.passed_on(step)
        unit = f"PARTITION BY {listed(self.unit() if 'customer_id' in step.columns else (DAY,), 'o.')}"
        ordered = f"{unit} ORDER BY {self.order(step)}"
        call = self.dice.choice(
            [
                f"SUM(amount) OVER ({unit})",
                f"SUM(amount) OVER ({ordered})",
                f"LAG(amount) OVER ({ordered})",
                f"ROW_NUMBER() OVER ({ordered})",
                f"SUM(amount) OVER ({ordered} ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)",
            ]
        )
        sql = f"SELECT {listed(step.columns)}, {call} AS figure FROM {{input}} AS o{{where}}"
        return Step("window function", sql, (*step.columns, "figure"), step.key)

    def distinct(self, _step: Step) -> Step:
        sql = f"SELECT DISTINCT customer_id, {DAY}, 1 AS amount FROM {{input}} AS o{{where}}"
        return Step("distinct", sql, ("customer_id", DAY, "amount"), ("customer_id", DAY))


class Filters:
    """`seen` has what each column is called where the filter stands, and `stored` the table's columns."""

    def __init__(self, dice: Dice, seen: dict[str, str], stored: tuple[str, ...]) -> None:
        self.dice, self.seen, self.stored = dice, seen, stored
        self.column = dice.weighted({each: 3.0 if each == DAY else 1.5 for each in (DAY, *INSTANTS) if each in seen})

    def any(self, *, needs_a_range: bool) -> Filter:
        others = {self.watermark: 6.0, self.touched: 2, lambda: Filter("no filter"): 0.5}
        return self.dice.weighted({self.clock: 6.0, self.run_date: 2} | ({} if needs_a_range else others))()

    def on_days(self, name: str, test: str, end: str = "") -> Filter:
        day = self.seen[DAY] if self.column == DAY else f"DATE({self.seen[self.column]})"
        return Filter(
            name + " on another column" * (self.column == "loaded_at"),
            f"{day} {test}",
            end and f"{day} {end}",
            f"{DAY} {test}",
        )

    def clock(self) -> Filter:
        days = self.dice.choice([1, 2, 3])
        start = self.dice.choice([f"CURRENT_DATE() - {days}", f"DATE_SUB(CURRENT_DATE(), INTERVAL {days} DAY)"])
        if self.column != DAY and self.dice.chance(0.7):
            hours = f"TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL {self.dice.choice([24, 36, 72])} HOUR)"
            instant = self.dice.choice([hours, hours, f"TIMESTAMP({start})"])
            stored = f"{self.column} >= {instant}" if self.column in self.stored else f"{DAY} >= DATE({instant})"
            return replace(self.on_days("clock", ""), test=f"{self.seen[self.column]} >= {instant}", stored=stored)
        if self.dice.chance(0.15):
            return self.on_days("clock", "= CURRENT_DATE() - 1", "< CURRENT_DATE()")
        return self.on_days(
            "clock", self.dice.weighted({f">= {start}": 6, f"> {start}": 1, f">= DATE_TRUNC({start}, MONTH)": 1})
        )

    def run_date(self) -> Filter:
        test = self.dice.choice([f"= {RUN_DATE} - 1", f"BETWEEN {RUN_DATE} - 3 AND {RUN_DATE} - 1"])
        return self.on_days("run date", test, f"< {RUN_DATE}")

    def watermark(self) -> Filter:
        column = self.column
        if column not in self.stored:
            sign = self.dice.choice([">", ">="])
            return replace(self.on_days("watermark", f"{sign} (SELECT MAX({DAY}) FROM {THIS})"), stored="")
        kept = (
            self.dice.choice([each for each in INSTANTS if each in self.stored])
            if column != DAY and self.dice.chance(0.15)
            else column
        )
        earlier = (
            f"DATE_SUB(MAX({DAY}), INTERVAL 2 DAY)" if column == DAY else f"TIMESTAMP_SUB(MAX({kept}), INTERVAL 2 DAY)"
        )
        sign, start = self.dice.choice([(">", f"MAX({kept})"), (">=", f"MAX({kept})"), (">=", earlier)])
        name = "watermark" + " on another column" * (column == "loaded_at")
        return Filter(name, f"{self.seen[column]} {sign} (SELECT {start} FROM {THIS})")

    def touched(self) -> Filter:
        unit = self.dice.choice([each for each in (DAY, "customer_id", "order_id") if each in self.seen])
        start = "TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 2 DAY)"
        if "loaded_at" in self.stored and self.dice.chance(0.5):
            start = f"(SELECT MAX(loaded_at) FROM {THIS})"
        return Filter("touched keys", f"{self.seen[unit]} IN (SELECT {unit} FROM «orders» WHERE loaded_at > {start})")


def chained(steps: list[Step], first_input: str, filtered: Step | None, where: str) -> str:
    """Each step but the last is a CTE."""
    selects = [
        step.sql.format(input=f"step_{place}" if place else first_input, where=where if step is filtered else "")
        for place, step in enumerate(steps)
    ]
    ctes = ",\n".join(f"step_{place} AS ({select})" for place, select in enumerate(selects[:-1], 1))
    return f"WITH {ctes}\n{selects[-1]}" if ctes else selects[-1]


def generate_load(seed: int, number: int) -> Load:
    """Each load has dice of its own, so that one can be made again without those before it."""
    dice = Dice(f"{seed}-{number}")
    framework = dice.weighted({Framework.SCRIPT: 3, Framework.DBT: 5, Framework.DATAFORM: 2})
    write, maker = dice.weighted(WRITES[framework]), Steps(dice)
    steps = [maker.read()]
    for _ in range(dice.weighted({0: 2, 1: 6, 2: 2})):
        steps.append(maker.after(steps[-1], is_first=len(steps) == 1))
    if len(steps) > 1 and dice.chance(0.4):
        steps.append(maker.passed_on(steps[-1]))
    last, place = steps[-1], dice.randrange(len(steps))

    seen = {each: f"o.{each}" for each in steps[max(place - 1, 0)].columns}
    if place == 0 and maker.day != DAY:
        seen[DAY] = "DATE(o.ordered_at)"
    filters = Filters(dice, seen, last.columns)
    needs_a_range = write in (Write.REPLACE_RANGE, Write.OVERWRITE_RANGE)
    batch = Filter("no filter") if write is Write.REBUILD else filters.any(needs_a_range=needs_a_range)
    target_test = ""
    if needs_a_range or (write is Write.UPSERT and dice.chance(0.25)):
        target_test = (
            batch.stored
            if batch.stored and dice.chance(0.75)
            else f"{DAY} >= CURRENT_DATE() - {dice.choice([1, 2, 3])}"
        )

    cut = dice.randint(1, place) if place and dice.chance(0.35) else 0
    where = dice.weighted({BATCH: 4, f" WHERE amount > 0{AND_BATCH}": 1})
    names = [
        f"{step.name} {'above' if index >= place else 'below'} the filter"
        for index, step in enumerate(steps)
        if index and step.name
    ]
    return Load(
        name=f"{seed}-{number}",
        framework=framework,
        write=write,
        shape=", ".join(names + ["upstream model"] * bool(cut)) or "plain rows",
        query=chained(steps[cut:], UPSTREAM, steps[place], where),
        upstream=chained(steps[:cut], "", None, "") if cut else "",
        materialization=dice.choice(["view", "table"] + ["ephemeral"] * (framework is Framework.DBT)),
        batch=batch,
        columns=last.columns,
        # A key that is too coarse shows in the SQL: the last group or pick is by more than it.
        key=last.key[:1] if dice.chance(0.08) else last.key,
        target_test=target_test,
        is_by_month=any(step.name == "group by month" for step in steps) and dice.chance(0.5),
        has_types=dice.chance(0.5),
    )
