"""Seeded synthetic loads of mart.t from raw.s. They make no use of what prunelint concludes."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Load:
    partition_type: str
    grain: str
    value: str  # of the partition column p, over a row of raw.s
    script: str

    def schema(self) -> str:
        by = f"{self.partition_type}_TRUNC(p, {self.grain})"
        return (
            f"CREATE TABLE mart.t (id INT64, p {self.partition_type}, v INT64, seen DATE)"
            f" PARTITION BY {'p' if by == 'DATE_TRUNC(p, DAY)' else by};\n"
            "CREATE TABLE raw.s (id INT64, day DATE, ts TIMESTAMP, loaded TIMESTAMP, v INT64);\n"
        )


DATE_VALUES = {
    "day": "day",
    "day - 1": "day",
    "DATE_ADD(day, INTERVAL 2 DAY)": "day",
    "DATE_TRUNC(day, MONTH)": "day",
    "DATE(ts)": "ts",
    "DATE(ts, 'Asia/Tokyo')": "ts",
    "DATE(ts, 'America/Chicago')": "ts",
    "DATE(loaded)": "day",
}
TIMESTAMP_VALUES = {"ts": "ts", "TIMESTAMP_TRUNC(ts, HOUR)": "ts", "TIMESTAMP(day)": "day"}
UPSERT = "WHEN MATCHED THEN UPDATE SET v = s.v"
INSERT = "THEN INSERT (id, p, v) VALUES (s.id, s.p, s.v)"


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.pick = self.random.choice
        self.anchor = "CURRENT_DATE()"

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def day(self) -> str:
        back = self.random.randint(1, 4)
        forms = [f"{self.anchor} - {back}", f"DATE_SUB({self.anchor}, INTERVAL {back} DAY)"] * 3
        return self.pick([*forms, f"DATE_TRUNC({self.anchor}, MONTH)", f"DATE_SUB({self.anchor}, INTERVAL 1 WEEK)"])

    def instant(self) -> str:
        moment = "@at" if self.anchor == "@day" else "CURRENT_TIMESTAMP()"
        hours = self.pick([6, 24, 48, 72])
        return self.pick([f"TIMESTAMP({self.day()})", f"TIMESTAMP_SUB({moment}, INTERVAL {hours} HOUR)"])

    def window(self, column: str, is_date: bool) -> str:
        if not is_date and self.chance(0.5):
            return self.window(self.pick([f"DATE({column})"] * 3 + [f"DATE({column}, 'Asia/Tokyo')"]), True)
        start = self.day() if is_date else self.instant()
        end = self.pick([self.anchor, self.anchor, f"{self.anchor} - 1"])
        end = end if is_date else f"TIMESTAMP({end})"
        forms = [f"{column} >= {start}"] * 3 + [f"{column} > {start}", f"NOT {column} < {start}"]
        forms += [f"{column} BETWEEN {start} AND {end}", f"{column} >= {start} AND {column} < {end}"]
        if is_date:
            forms += [f"{column} = {start}", f"{column} IN ({start}, {self.day()})"]
        return self.pick(forms)

    def begin(self) -> tuple[str, str, str, str]:
        """The partition column's type and grain, its value, and the column of raw.s to filter on."""
        anchors = ["CURRENT_DATE()"] * 3 + ["CURRENT_DATE('America/Chicago')", "@day", "DATE '2026-02-20'"]
        self.anchor = self.pick(anchors)
        kind, values = self.pick([("DATE", DATE_VALUES)] * 2 + [("TIMESTAMP", TIMESTAMP_VALUES)])
        value = self.pick(list(values))
        grain = self.pick(["DAY"] * 4 + ["MONTH", "DAY" if kind == "DATE" else "HOUR"])
        return kind, grain, value, values[value]

    def select(self, value: str, condition: str) -> str:
        return f"SELECT id, {value} AS p, v FROM raw.s WHERE {condition}"

    def source(self, value: str, column: str) -> str:
        def window() -> str:
            return self.window(column, column == "day")

        one = self.select(value, window())
        return self.pick(
            [one] * 4
            + [
                self.select(value, f"({window()} OR {column} IS NULL)"),
                f"{one} AND MOD(id, 2) = 0 UNION ALL {self.select(value, window())} AND MOD(id, 2) != 0",
                f"{one} AND MOD(id, 2) = 0 UNION ALL {self.select(value, 'MOD(id, 2) != 0')}",
                f"WITH w AS (SELECT * FROM raw.s WHERE {window()}) SELECT id, {value} AS p, v FROM w",
                f"SELECT a.id, b.p, a.v FROM raw.s a LEFT JOIN ({one}) b ON a.id = b.id",
                f"WITH k AS (SELECT {self.day()} AS d) {self.select(value, 'day >= (SELECT d FROM k)')}",
            ]
        )

    def upsert(self) -> Load:
        kind, grain, value, column = self.begin()
        prelude = between = ""
        if self.chance(0.3):
            name = self.pick(["start", "start", "seen"])
            prelude = f"DECLARE {name} DATE DEFAULT {self.anchor};\n"
            between = f"SET {name} = {name} + 2;\n" if self.chance(0.3) else ""
            self.anchor = name
        source = self.source(value, column)
        if self.chance(0.3):
            prelude += f"CREATE TEMP TABLE staged AS {source};\n{between}"
            source = "SELECT * FROM staged"
        shifted = "s.p - 1" if kind == "DATE" else "TIMESTAMP_SUB(s.p, INTERVAL 1 DAY)"
        ties = [""] * 4 + [" AND t.p = s.p"] * 3 + [" AND (t.p = s.p OR (t.p IS NULL AND s.p IS NULL))"] * 2
        ties += [" AND t.p IS NOT DISTINCT FROM s.p", " AND (t.p = s.p OR t.v = 0)", " AND DATE(t.p) = DATE(s.p)"]
        tie = self.pick([*ties, f" AND t.p = {shifted}"])
        late = UPSERT.replace("MATCHED", f"MATCHED AND {self.window('t.p', kind == 'DATE')}")
        narrowing = f"AND {self.window('s.p', kind == 'DATE')} " if self.chance(0.2) else ""
        insert = f"WHEN NOT MATCHED {narrowing}{INSERT}" if self.chance(0.9) else ""
        matched = late if self.chance(0.15) else UPSERT
        merge = f"MERGE INTO mart.t t USING ({source}) s ON t.id = s.id{tie} {matched} {insert};"
        return Load(kind, grain, value, prelude + merge)

    def change(self) -> Load:
        """An UPDATE whose test is wrapped, or is a subquery."""
        kind, grain, value, _ = self.begin()
        compare = self.pick(["=", ">=", ">", "<=", "<", ">="])
        dates = [("%Y%m%d", "20260220"), ("%Y-%m", "2026-02"), ("%d-%m-%Y", "20-02-2026"), ("%Y-%m-%d", "2026-2-20")]
        pattern, text = self.pick([*dates, ("%Y/%m/%d", "2026/02/28")])
        newest = f"(SELECT MAX({value}) FROM raw.s WHERE v = 3 AND id < 150)"
        tests = [f"FORMAT_{kind}('{pattern}', p) {compare} '{text}'"] * 3 + [f"p {compare} {newest}"]
        if kind == "DATE":
            tests += [f"p + 2 {compare} {self.day()}", f"CAST(p AS STRING) {compare} '2026-02-20'"]
            tests += ["p IN (SELECT day FROM raw.s WHERE v = 3)", f"p - 1 NOT BETWEEN {self.day()} AND @day"]
        else:
            tests += [f"p + INTERVAL 5 HOUR {compare} {self.instant()}", f"SAFE_CAST(p AS DATE) {compare} {self.day()}"]
        test = self.pick(["{}", "{}", "NOT {}", "v < 9 AND ({})"]).format(self.pick(tests))
        earlier = "DELETE FROM raw.s WHERE id BETWEEN 120 AND 150;\n" if self.chance(0.4) else ""
        return Load(kind, grain, value, f"{earlier}UPDATE mart.t SET v = -1 WHERE {test};")

    def reload(self) -> Load:
        """A load with two windows of its own, which may or may not agree."""
        kind, grain, value, column = self.begin()
        source = self.select(value, self.window(column, column == "day"))
        bound = self.window("t.p", kind == "DATE")
        if column == "ts" and self.chance(0.3):
            days = self.random.randint(1, 4)
            source = self.select(value, f"ts >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL {days} DAY)")
            bound = f"DATE(t.p) >= CURRENT_DATE() - {days}"
        merge = f"MERGE INTO mart.t t USING ({source}) s ON"
        script = self.pick(
            [f"{merge} t.id = s.id AND {bound} {UPSERT} WHEN NOT MATCHED {INSERT};"] * 3
            + [f"{merge} FALSE WHEN NOT MATCHED BY SOURCE AND {bound} THEN DELETE WHEN NOT MATCHED {INSERT};"] * 3
            + [f"DELETE FROM mart.t t WHERE {bound};\nINSERT INTO mart.t (id, p, v) {source};"] * 3
            + [f"{merge} t.id = s.id {UPSERT} WHEN NOT MATCHED {INSERT} WHEN NOT MATCHED BY SOURCE THEN DELETE;"]
        )
        return Load(kind, grain, value, script)
