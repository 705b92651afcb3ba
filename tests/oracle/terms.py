"""Composes well-typed BigQuery expressions at random: wrapped columns, values, and tests of one by the other."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from random import Random
from typing import TypeVar

from catalog import COLUMN_OF_TYPE
from datatypes import DATE, DATETIME, INT64, STRING, TEMPORAL, TIMESTAMP
from scenes import ZONES, Scene

T = TypeVar("T")
LAST_MOMENT = {DATE: "9999-12-31", DATETIME: "9999-12-31 23:59:59.999999", TIMESTAMP: "9999-12-31 23:59:59.999999"}
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
PATTERNS = ["%Y%m%d", "%Y-%m-%d", "%F", "%Y-%m", "%Y", "%d-%m-%Y", "%Y/%m/%d"]


@dataclass(frozen=True)
class Term:
    sql: str
    type: str


class Dice(Random):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        # Some scripts lean to the usual choice everywhere. In these no oddity makes the linter give up early.
        self.leaning = self.choice([1, 2])

    def chance(self, share: float) -> bool:
        return self.weighted({True: share, False: 1 - share})

    def weighted(self, weights: dict[T, float]) -> T:
        return self.choices(list(weights), [weight**self.leaning for weight in weights.values()])[0]


class Wrappers:
    """Most zones in one script are its scene's, as they would be in one person's SQL."""

    def __init__(self, dice: Dice, scene: Scene) -> None:
        self.dice, self.scene = dice, scene
        self.zoned = dice.choice([0, 0.6, 1, 1])
        self.last_day = scene.day

    def zone(self, template: str = ", '{}'") -> str:
        if not self.dice.chance(self.zoned):
            return ""
        return template.format(self.scene.zone if self.dice.chance(0.9) else self.dice.choice(list(ZONES)))

    def convert(self, term: Term, kind: str) -> Term:
        crosses_zones = (term.type == TIMESTAMP) != (kind == TIMESTAMP)
        forms = {f"{kind}({term.sql}{self.zone() if crosses_zones else ''})": 7.0}
        forms |= {f"CAST({term.sql} AS {kind})": 1, f"SAFE_CAST({term.sql} AS {kind})": 1}
        if kind == DATE and term.type != DATE:
            zone = self.zone(" AT TIME ZONE '{}'") if crosses_zones else ""
            forms[f"EXTRACT(DATE FROM {term.sql}{zone})"] = 1
        return Term(self.dice.weighted(forms), kind)

    def as_type(self, term: Term, kind: str) -> Term:
        return term if term.type == kind else self.convert(term, kind)

    def family(self, term: Term) -> str:
        """The DATE_ functions take the other two types as well, and return them."""
        return DATE if self.dice.chance(0.08) else term.type

    def truncate(self, term: Term) -> Term:
        units = {"DAY": 1 if term.type == DATE else 8, "MONTH": 3, "WEEK": 1, "YEAR": 0.5, "QUARTER": 0.3}
        units |= {"ISOWEEK": 0.2, "WEEK(MONDAY)": 0.2, "HOUR": 0 if term.type == DATE else 2}
        zone = self.zone() if term.type == TIMESTAMP else ""
        family = term.type if zone else self.family(term)
        return Term(f"{family}_TRUNC({term.sql}, {self.dice.weighted(units)}{zone})", term.type)

    def shift(self, term: Term, *, backward: float = 0.5) -> Term:
        sign = "-" if self.dice.chance(backward) else "+"
        if term.type == INT64 or (term.type == DATE and self.dice.chance(0.35)):
            return Term(f"{term.sql} {sign} {self.dice.randint(1, 4)}", term.type)
        # The operator makes a DATETIME of a DATE, so there it takes hours too.
        by_operator = self.dice.chance(0.1 if term.type == DATE else 0.35)
        kind = DATETIME if by_operator and term.type == DATE else term.type
        spans: dict[str, float] = {f"{self.dice.randint(1, 4)} DAY": 6}
        if kind != DATE:
            spans |= {f"{self.dice.choice([1, 4, 8, 9, 24, 36, 72])} HOUR": 5, "330 MINUTE": 0.5, "1 SECOND": 0.3}
        if kind != TIMESTAMP:
            spans |= {"1 WEEK": 0.7, f"{self.dice.randint(1, 2)} MONTH": 1, "1 YEAR": 0.1}
        span = self.dice.weighted(spans)
        if by_operator:
            return Term(f"{term.sql} {sign} INTERVAL {span}", kind)
        if self.dice.chance(0.1):
            sign, span = "+-"[sign == "+"], f"-{span}"
        return Term(f"{self.family(term)}_{'ADD' if sign == '+' else 'SUB'}({term.sql}, INTERVAL {span})", kind)

    def literal(self, kind: str, *, bare: bool = False) -> Term:
        """A moment near the scene. A bare string is only valid where its context gives it the type."""
        if kind == INT64:
            return Term(str(self.dice.randint(90, 125)), kind)
        text = str(self.day())
        if kind != DATE and self.dice.chance(0.35):
            text += self.dice.choice([" 00:00:00", " 00:00:00", " 07:30:00", " 12:00:00", " 23:59:59"])
            if kind == TIMESTAMP and self.dice.chance(0.2):
                text += self.dice.choice(["+09", "-08:00", " UTC", " America/Los_Angeles"])
        return Term(f"'{text}'" if bare else f"{kind} '{text}'", kind)

    def day(self) -> date:
        if self.dice.chance(0.6):
            self.last_day = self.scene.day + timedelta(days=self.dice.choice([-4, -3, -2, -1, -1, 0, 0, 0, 1, 2]))
        return self.last_day

    def once(self, term: Term) -> Term:
        kinds = {"convert": 5, "truncate": 4, "shift": 4, "last day": 0.4, "default": 0.4}
        match self.dice.weighted(kinds):
            case "default":
                default = self.literal(term.type, bare=self.dice.chance(0.5))
                return Term(f"{self.dice.choice(['COALESCE', 'IFNULL'])}({term.sql}, {default.sql})", term.type)
            case _ if term.type == INT64:
                return self.dice.choice([self.shift(term), Term(f"DIV({term.sql}, 2)", INT64)])
            case "truncate":
                return self.truncate(term)
            case "shift":
                return self.shift(term)
            case "last day" if term.type != TIMESTAMP:
                return Term(f"LAST_DAY({term.sql}{self.dice.choice(['', ', MONTH', ', WEEK', ', YEAR'])})", DATE)
        weights = {DATE: 5.0, DATETIME: 2, TIMESTAMP: 3} | {term.type: 0.5}
        return self.convert(term, self.dice.weighted(weights))

    def nest(self, term: Term, *weights: float) -> Term:
        """The weights are those of each depth, from zero."""
        for _ in range(self.dice.weighted(dict(enumerate(weights)))):
            term = self.once(term)
        return term


class Values:
    """The values of one script. They hang on one anchor, since only then can windows be compared."""

    def __init__(self, wrappers: Wrappers, dataset: str, *, numeric: bool) -> None:
        self.wrap, self.dice, self.dataset = wrappers, wrappers.dice, dataset
        self.origin = self.dice.weighted({"clock": 5, "literal": 4, "parameter": 2.5, "watermark": 1.5})
        self.anchor = self.first_anchor(INT64 if numeric else self.dice.weighted({DATE: 5, TIMESTAMP: 4, DATETIME: 1}))
        self.declarations: list[str] = []
        self.variables: list[Term] = []
        self.starts: list[Term] = []

    def first_anchor(self, kind: str) -> Term:
        if self.origin == "watermark":
            return self.watermark(kind)
        if self.origin == "literal":
            return self.wrap.literal(kind)
        if kind == INT64:
            return Term("@first", kind)
        if self.origin == "parameter":
            return Term("@day", DATE) if kind == DATE else Term("@at", TIMESTAMP)
        zone = "" if kind == TIMESTAMP else self.wrap.zone("'{}'")
        return Term(f"CURRENT_{kind}({zone})", kind)

    def watermark(self, kind: str) -> Term:
        newest = Term(f"MAX({COLUMN_OF_TYPE[kind]})", kind)
        newest = self.wrap.nest(newest, 5, 3, 1)
        return Term(f"(SELECT {newest.sql} FROM {self.dataset}.progress)", newest.type)

    def declare(self, term: Term, name: str = "") -> Term:
        name = name or f"bound_{len(self.declarations) + 1}"
        kind = f" {term.type}" if term.sql.startswith("'") or self.dice.chance(0.7) else ""
        self.declarations.append(f"DECLARE {name}{kind} DEFAULT {term.sql}")
        variable = Term(name, term.type)
        # A later SET may move any of these, so the last moment that there is stays out.
        if LAST_MOMENT[DATE] not in term.sql:
            self.variables.append(variable)
        return variable

    def finish(self, term: Term, kind: str) -> Term:
        if self.origin == "literal" and self.dice.chance(0.3 if self.variables else 0.85):
            return self.wrap.literal(kind, bare=self.dice.chance(0.8))
        # BigQuery compares a DATE with a DATETIME, but neither with a TIMESTAMP.
        if {term.type, kind} == {DATE, DATETIME} and self.dice.chance(0.5):
            return term
        return self.wrap.as_type(term, kind)

    def start(self, kind: str) -> Term:
        """A value at or before the anchor that can be compared with that type."""
        if not self.starts or self.dice.chance(0.5):
            term = self.wrap.shift(self.anchor, backward=1) if self.dice.chance(0.75) else self.anchor
            term = self.wrap.nest(term, 7, 2.5, 0.5)
            self.starts.append(self.declare(term) if self.dice.chance(0.1) else term)
        return self.finish(self.dice.choice(self.starts), kind)

    def end(self, kind: str) -> Term:
        if kind != INT64 and self.dice.chance(0.08):
            last = Term(f"{kind} '{LAST_MOMENT[kind]}'" if self.dice.chance(0.5) else f"'{LAST_MOMENT[kind]}'", kind)
            return self.declare(last) if self.dice.chance(0.6) else last
        return self.finish(self.wrap.shift(self.anchor, backward=0.2) if self.dice.chance(0.4) else self.anchor, kind)


class Tests:
    """Conditions on a column. Each is a template with `{0}` for the column, so that one can be applied to several."""

    def __init__(self, values: Values) -> None:
        self.values, self.wrap, self.dice = values, values.wrap, values.dice
        self.last_operator = ">="

    def compare(self, left: str, operator: str, right: str) -> str:
        return f"{right} {MIRRORED[operator]} {left}" if self.dice.chance(0.1) else f"{left} {operator} {right}"

    def operator(self) -> str:
        self.last_operator = self.dice.weighted({">=": 6, ">": 2, "=": 3, "<": 1, "<=": 1, "!=": 0.2})
        return self.last_operator

    def echo(self, kind: str) -> str:
        """The last window said again in other words, so that the two agree or just fail to."""
        subject = Term("{0}", kind)
        if kind != INT64:
            subject = self.dice.choice([subject, self.wrap.as_type(subject, DATE), self.wrap.truncate(subject)])
        start = self.values.starts[-1] if self.values.starts else self.values.anchor
        return self.compare(subject.sql, self.last_operator, self.values.finish(start, subject.type).sql)

    def window(self, kind: str, *depths: float) -> str:
        """The depths weigh how many wrappers stand around the column."""
        match self.dice.weighted({"one": 20, "either": 1, "or null": 1, "not": 1}):
            case "either":
                return f"({self.range(kind, depths)} OR {self.range(kind, depths)})"
            case "or null":
                return f"({self.range(kind, depths)} OR {{0}} IS NULL)"
            case "not":
                return f"NOT ({self.range(kind, depths)})"
        return self.range(kind, depths)

    def range(self, kind: str, depths: tuple[float, ...]) -> str:
        subject = self.wrap.nest(Term("{0}", kind), *depths)
        if subject.type in TEMPORAL and self.dice.chance(0.15 * (1 - depths[0] / sum(depths)) + 0.02):
            return self.encoded(subject)
        left, start = subject.sql, self.values.start(subject.type).sql
        if subject.sql != "{0}" and self.dice.chance(0.25):
            # A value in the column's own wrappers is one that the wrapped column can equal.
            start = subject.sql.format(self.wrap.as_type(self.values.anchor, kind).sql)
            return self.compare(left, self.dice.choice(["=", self.operator()]), start)
        negation = "NOT " if self.dice.chance(0.08) else ""
        match self.dice.weighted({"compare": 11, "between": 3, "half open": 3, "list": 1, "not before": 0.5}):
            case "between":
                return f"{left} {negation}BETWEEN {start} AND {self.values.end(subject.type).sql}"
            case "half open":
                below = self.compare(left, self.dice.choice(["<", "<", "<="]), self.values.end(subject.type).sql)
                return f"{self.compare(left, self.dice.choice(['>=', '>=', '>']), start)} AND {below}"
            case "list":
                return f"{left} {negation}IN ({start}, {self.values.start(subject.type).sql})"
            case "not before":
                return f"NOT {left} < {start}"
        return self.compare(left, self.operator(), start)

    def encoded(self, subject: Term) -> str:
        """A test on the text or the number that a date or time is turned into."""
        kind = subject.type
        value = self.wrap.as_type(self.values.anchor, kind).sql
        moment = datetime.combine(self.wrap.day(), datetime.min.time())
        elapsed = moment - datetime(1970, 1, 1)
        pattern = self.dice.choice(PATTERNS + (["%Y%m%d%H"] if kind != DATE else []))
        text = moment.strftime(pattern) if self.dice.chance(0.9) else f"{moment.year}-{moment.month}-{moment.day}"
        zone = self.wrap.zone() if kind == TIMESTAMP else ""
        # Each encoding is a template, a literal of its result, and a weight.
        encodings: dict[tuple[str, str], float] = {
            (f"FORMAT_{kind}('{pattern}', #{zone})", f"'{text}'"): 5,
            (f"CAST(# AS {STRING})", f"'{moment.date()}'"): 1,
            ("EXTRACT(YEAR FROM #)", str(moment.year)): 0.5,
            ("EXTRACT(MONTH FROM #)", str(moment.month)): 0.3,
        }
        if kind == DATE:
            encodings["UNIX_DATE(#)", str(elapsed.days)] = 1.5
        if kind == TIMESTAMP:
            for name, scale in (("SECONDS", 1), ("MILLIS", 10**3), ("MICROS", 10**6)):
                encodings[f"UNIX_{name}(#)", str(int(elapsed.total_seconds()) * scale)] = 0.7
        if self.dice.chance(0.25):
            unit = self.dice.choice(["DAY", "DAY", "MONTH" if kind == DATE else "HOUR"])
            ends = self.dice.sample([value, subject.sql], 2)
            gap = f"{kind}_DIFF({ends[0]}, {ends[1]}, {unit})"
            return self.compare(gap, self.dice.choice(list(MIRRORED)), str(self.dice.randint(-1, 3)))
        template, literal = self.dice.weighted(encodings)
        right = literal if self.dice.chance(0.7) else template.replace("#", value)
        return self.compare(template.replace("#", subject.sql), self.operator(), right)
