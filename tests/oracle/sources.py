"""Composes the query that feeds a load. Each has one row at most for an id, so that no MERGE fails on it."""

from catalog import EVENT_COLUMNS, Target
from datatypes import INT64
from terms import Term, Tests


class Sources:
    """`value` is the partition value as a template over `column`, and `window` is the script's usual test of it."""

    def __init__(self, tests: Tests, target: Target, column: str, value: Term) -> None:
        self.tests, self.dice, self.dataset = tests, tests.dice, tests.values.dataset
        self.target, self.column, self.value = target, column, value
        self.filters_on_value = self.dice.chance(0.2)
        self.window = self.new_window()
        self.names = 0
        self.keeps_values = True  # Each row has the partition value of its event.
        self.has_one_window = True  # Only tests of the partition value's own column keep rows out.

    def new_window(self) -> str:
        if self.filters_on_value:
            return self.tests.window(self.value.type, 8, 2).format(self.value.sql)
        return self.tests.window(EVENT_COLUMNS[self.column], 6, 3, 0.8, 0.2)

    def name(self) -> str:
        self.names += 1
        return f"step_{self.names}"

    def filter(self, prefix: str = "") -> str:
        tests = [self.window.format(prefix + self.column)]
        if self.column != "n" and self.dice.chance(0.1):
            other = self.dice.choice([name for name in ("day", "ts", "dt", "loaded") if name != self.column])
            elsewhere = self.tests.window(EVENT_COLUMNS[other], 7, 3).format(prefix + other)
            tests = self.dice.choice([[elsewhere], [*tests, elsewhere], [f"({tests[0]} OR {elsewhere})"]])
            self.has_one_window = False
        # Every event passes this, so that rows are lost by windows alone.
        if self.dice.chance(0.12):
            tests.insert(self.dice.randint(0, 1), f"{prefix}v > 0")
        return " AND ".join(tests)

    def events(self, depth: int, *, filtered: bool = True) -> str:
        """An item of FROM with the columns of the events."""
        table = f"{self.dataset}.events"
        if depth == 0 and not filtered:
            return table
        return f"({self.event_query(depth, filtered=filtered)})"

    def event_query(self, depth: int, *, filtered: bool) -> str:
        listed = ", ".join(EVENT_COLUMNS)
        columns = self.dice.choice(["*", listed])
        if depth == 0:
            return f"SELECT {columns} FROM {self.dataset}.events" + (f" WHERE {self.filter()}" if filtered else "")
        # The filter stands either in this query or further in.
        here = filtered and self.dice.chance(0.5)
        inner = self.events(depth - 1, filtered=filtered and not here)
        where = f" WHERE {self.filter()}" if here else ""
        match self.dice.weighted({"nested": 1, "cte": 2, "flag": 1.5, "join": 3, "dedup": 2, "semi-join": 0.5}):
            case "cte":
                name, body = self.name(), inner if inner.startswith("(") else f"(SELECT * FROM {inner})"
                return f"WITH {name} AS {body} SELECT {columns} FROM {name}{where}"
            case "flag":
                flag, test = self.name(), self.new_window().format(self.column)
                flagged, used = self.dice.choice([(test, flag), (f"IF({test}, 1, 0)", f"{flag} = 1")])
                kept = "* EXCEPT (" + flag + ")" if columns == "*" else columns
                return f"SELECT {kept} FROM (SELECT *, {flagged} AS {flag} FROM {inner}{where}) WHERE {used}"
            case "join":
                return self.join(inner, filtered=here)
            case "dedup":
                return self.deduplicated(f" WHERE {self.filter()}" if filtered else "")
            case "semi-join":
                self.has_one_window = False
                among = f"id IN (SELECT id FROM {self.dataset}.details WHERE {self.filter()})"
                return f"SELECT {columns} FROM {inner}{where}{' AND' if where else ' WHERE'} {among}"
        return f"SELECT {columns} FROM {inner}{where}"

    def join(self, inner: str, *, filtered: bool) -> str:
        side = self.dice.choice(["JOIN", "JOIN", "LEFT JOIN"])
        owner = self.dice.weighted({"a.": 4, "b.": 1})
        test = self.filter(owner) if filtered else ""
        self.has_one_window &= owner == "a." or not filtered
        details = f"{self.dataset}.details"
        tables = f"{inner} a {side} {details} b"
        if self.dice.chance(0.25):
            tables = f"{details} b {side} {inner} a"
            self.keeps_values &= side == "JOIN"
            self.has_one_window &= side == "JOIN"
        if self.dice.chance(0.3):
            match = " USING (id)" + (f" WHERE {test}" if test else "")
        else:
            match = " ON a.id = b.id" + (f" {self.dice.choice(['WHERE', 'WHERE', 'AND'])} {test}" if test else "")
        columns = ", ".join(
            f"{'b' if name == 'id' and tables.startswith(details) else 'a'}.{name}" for name in EVENT_COLUMNS
        )
        return f"SELECT {columns} FROM {tables}{match}"

    def deduplicated(self, where: str) -> str:
        changes, listed = f"{self.dataset}.changes{where}", ", ".join(EVENT_COLUMNS)
        order = self.dice.choice(["version DESC", "version DESC", "loaded DESC", f"{self.column} DESC"])
        rank = f"ROW_NUMBER() OVER (PARTITION BY id ORDER BY {order})"
        summed_up = ", ".join(
            name if name == "id" else f"{self.dice.choice(['MIN', 'MAX', 'ANY_VALUE'])}({name}) AS {name}"
            for name in EVENT_COLUMNS
        )
        return self.dice.choice(
            [
                f"SELECT * EXCEPT (version) FROM {changes} QUALIFY {rank} = 1",
                f"SELECT {listed} FROM (SELECT *, {rank} AS place FROM {changes}) WHERE place = 1",
                f"SELECT DISTINCT {listed} FROM {changes}",
                f"SELECT {summed_up} FROM {changes} GROUP BY id",
            ]
        )

    def branch(self, share: str = "", *, filtered: bool = True) -> str:
        """A SELECT of the target's columns. `share` picks the ids of one branch of a UNION."""
        depth = self.dice.weighted({0: 6, 1: 3, 2: 1})
        here = filtered and (depth == 0 or self.dice.chance(0.3))
        inner = self.events(depth, filtered=filtered and not here)
        tests = " AND ".join(filter(None, [self.filter() if here else "", share]))
        rest = f"FROM {inner}" + (f" WHERE {tests}" if tests else "")
        if self.target.mirrors:
            return f"SELECT {self.dice.choice(['*', '*', ', '.join(EVENT_COLUMNS)])} {rest}"
        value = self.value.sql.format(self.column)
        if self.dice.chance(0.1):
            return f"SELECT id, {value} AS p, MAX(v) AS v {rest} GROUP BY {self.dice.choice(['id, p', '1, 2'])}"
        return f"SELECT id, {value} AS p, v {rest}"

    def query(self) -> str:
        match self.dice.weighted({"plain": 14, "union": 2, "filtered outside": 1.5, "unfiltered": 0.7, "bounds": 0.7}):
            case "union":
                first = self.branch("MOD(id, 2) = 0")
                if self.dice.chance(0.6):
                    self.window = self.new_window()
                    self.has_one_window = False
                second = self.branch("MOD(id, 2) != 0", filtered=self.dice.chance(0.85))
                return f"{first} UNION {self.dice.choice(['ALL', 'ALL', 'DISTINCT'])} {second}"
            case "filtered outside":
                test = self.tests.window(self.target.type, 7, 3).format(self.target.column)
                return f"SELECT * FROM ({self.branch(filtered=self.dice.chance(0.3))}) WHERE {test}"
            case "unfiltered":
                return self.branch(filtered=False)
            case "bounds" if self.value.type != INT64:
                kind, name = self.target.type, self.name()
                start = self.tests.wrap.as_type(self.tests.wrap.shift(self.tests.values.anchor, backward=1), kind)
                test = f"{self.target.column} >= (SELECT start FROM {name})"
                rows = self.branch(filtered=False)
                return f"WITH {name} AS (SELECT {start.sql} AS start) SELECT * FROM ({rows}) WHERE {test}"
        return self.branch()
