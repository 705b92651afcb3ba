"""BigQuery's date and time functions in DuckDB's dialect, each with only the signatures that BigQuery takes."""

from datatypes import (
    DATE,
    DATETIME,
    INT64,
    NULL,
    STRING,
    TEMPORAL,
    TIMESTAMP,
    InvalidError,
    Typed,
    UnsupportedError,
    coerce,
    read_literal,
    storage,
    unify,
    zone_named,
)

MICROSECONDS = {"MICROSECOND": 1, "MILLISECOND": 10**3, "SECOND": 10**6, "MINUTE": 60 * 10**6, "HOUR": 3600 * 10**6}
BELOW_A_DAY = tuple(MICROSECONDS)
MICROSECONDS["DAY"] = 24 * MICROSECONDS["HOUR"]
MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12}
MONDAY_WEEKS = ("ISOWEEK", "WEEK(MONDAY)")
UNIX_UNITS = {"SECONDS": 10**6, "MILLIS": 10**3, "MICROS": 1}
UTC_NAME = "UTC"


def temporal(value: Typed, family: str) -> Typed:
    """The first argument of a function such as DATE_ADD, which also takes the other types with a time."""
    if value.type not in TEMPORAL:
        return coerce(value, family)
    return coerce(value, DATETIME) if value.type == DATE and family != DATE else value


def to_civil(sql: str, zone: str) -> str:
    if (offset := zone_named(zone).utcoffset(None)) is not None:
        return f"({sql} + INTERVAL ({int(offset.total_seconds())}) SECOND)" if offset else sql
    return f"timezone('{zone}', make_timestamptz(epoch_us({sql})))"


def to_instant(sql: str, zone: str) -> str:
    if (offset := zone_named(zone).utcoffset(None)) is not None:
        return f"({sql} - INTERVAL ({int(offset.total_seconds())}) SECOND)" if offset else sql
    # In the hour that the end of summer time repeats, DuckDB takes the later instant and BigQuery the earlier.
    plain, early = (f"epoch_us(timezone('{zone}', {civil}))" for civil in (sql, f"{sql} - INTERVAL 1 HOUR"))
    return f"make_timestamp(least({plain}, {early} + {MICROSECONDS['HOUR']}))"


def convert(value: Typed, kind: str, zone: str | None = None) -> Typed:
    """DATE(), DATETIME() and TIMESTAMP()."""
    if value.literal is not None and kind == TIMESTAMP:
        return read_literal(value.literal, kind, zone or UTC_NAME)
    if value.literal is not None:
        value = read_literal(value.literal, TIMESTAMP)
    elif value.type in (STRING, NULL):
        value = Typed(f"CAST({value.sql} AS TIMESTAMP)", DATETIME if kind == TIMESTAMP else TIMESTAMP)
    if value.type not in TEMPORAL or (zone and (kind == TIMESTAMP) == (value.type == TIMESTAMP)):
        raise InvalidError(f"{kind}() takes no {value.type}{' with a zone' if zone else ''}")
    sql = f"CAST({value.sql} AS TIMESTAMP)" if value.type == DATE else value.sql
    if zone:
        sql = to_instant(sql, zone) if kind == TIMESTAMP else to_civil(sql, zone)
    return Typed(f"CAST({sql} AS DATE)" if kind == DATE else sql, kind)


def cast(value: Typed, kind: str, *, safe: bool) -> Typed:
    if value.literal is not None and kind in TEMPORAL and not safe:
        return read_literal(value.literal, kind)
    if value.type in TEMPORAL and kind in TEMPORAL:
        return convert(value, kind)
    if (value.type in TEMPORAL or kind in TEMPORAL) and not {value.type, kind} & {STRING, NULL}:
        raise InvalidError(f"{value.type} cannot be cast to {kind}")
    suffix = " || '+00'" if (value.type, kind) == (TIMESTAMP, STRING) else ""
    return Typed(f"({'TRY_CAST' if safe else 'CAST'}({value.sql} AS {storage(kind)}){suffix})", kind)


def shift(value: Typed, sign: str, amount: Typed, unit: str) -> Typed:
    known = unit in MICROSECONDS or (value.type != TIMESTAMP and unit in (*MONTHS, "WEEK"))
    if not known or (value.type == DATE and unit in BELOW_A_DAY):
        raise InvalidError(f"{unit} cannot be added to a {value.type}")
    sql = f"({value.sql} {sign} INTERVAL ({coerce(amount, INT64).sql}) {unit})"
    return Typed(f"CAST({sql} AS DATE)" if value.type == DATE else sql, value.type)


def start_of(sql: str, unit: str) -> str:
    if unit in ("WEEK", "WEEK(SUNDAY)"):
        return f"(date_trunc('week', {sql} + INTERVAL 1 DAY) - INTERVAL 1 DAY)"
    if unit not in (*MICROSECONDS, *MONTHS, *MONDAY_WEEKS):
        raise UnsupportedError(f"the unit {unit}")
    return f"CAST(date_trunc('{'week' if unit in MONDAY_WEEKS else unit}', {sql}) AS TIMESTAMP)"


def truncate(value: Typed, unit: str, zone: str | None) -> Typed:
    if (zone and value.type != TIMESTAMP) or (value.type == DATE and unit in BELOW_A_DAY):
        raise InvalidError(f"a {value.type} cannot be cut to {unit}{' in a zone' if zone else ''}")
    if not zone:
        return Typed(f"CAST({start_of(value.sql, unit)} AS {storage(value.type)})", value.type)
    civil = to_civil(value.sql, zone)
    if unit in BELOW_A_DAY:
        # The instant keeps its own offset, so the two passes through a repeated hour stay apart.
        return Typed(f"({value.sql} - to_microseconds(epoch_us({civil}) % {MICROSECONDS[unit]}))", TIMESTAMP)
    return Typed(to_instant(start_of(civil, unit), zone), TIMESTAMP)


def difference(end: Typed, start: Typed, unit: str, family: str) -> Typed:
    end, start = (temporal(value, family) for value in unify([end, start]))
    if (end.type == TIMESTAMP and unit not in MICROSECONDS) or (end.type == DATE and unit in BELOW_A_DAY):
        raise InvalidError(f"a difference of {end.type} has no {unit}")
    if end.type == TIMESTAMP:
        return Typed(f"((epoch_us({end.sql}) - epoch_us({start.sql})) // {MICROSECONDS[unit]})", INT64)
    # Between civil times it is the boundaries that count, not the whole units.
    counted = "week" if "WEEK" in unit else unit
    return Typed(f"date_diff('{counted}', {start_of(start.sql, unit)}, {start_of(end.sql, unit)})", INT64)


def last_day(value: Typed, unit: str) -> Typed:
    if value.type == TIMESTAMP or unit in MICROSECONDS:
        raise InvalidError(f"LAST_DAY takes no {value.type} with {unit}")
    start = start_of(temporal(value, DATE).sql, unit)
    return Typed(f"(CAST({start} + INTERVAL 1 {'WEEK' if 'WEEK' in unit else unit} AS DATE) - 1)", DATE)


def extract(part: str, value: Typed, zone: str | None) -> Typed:
    if value.type not in TEMPORAL or (value.type == DATE and part in (*BELOW_A_DAY, DATE, DATETIME)):
        raise InvalidError(f"a {value.type} has no part {part}")
    if part in (DATE, DATETIME):
        return convert(value, part, zone)
    if part not in (*MONTHS, "DAY", "HOUR", "MINUTE"):
        raise UnsupportedError(f"the part {part}")
    return Typed(f"EXTRACT({part} FROM {convert(value, DATETIME, zone).sql})", INT64)


def strftime_pattern(pattern: str) -> str:
    return pattern.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S")


def format_as(pattern: str, value: Typed, zone: str | None) -> Typed:
    return Typed(f"strftime({convert(value, DATETIME, zone).sql}, '{strftime_pattern(pattern)}')", STRING)


def parse_as(pattern: str, text: Typed, kind: str, zone: str | None) -> Typed:
    return convert(Typed(f"strptime({coerce(text, STRING).sql}, '{strftime_pattern(pattern)}')", DATETIME), kind, zone)


def to_unix(value: Typed, unit: str) -> Typed:
    if unit == DATE:
        return Typed(f"({coerce(value, DATE).sql} - DATE '1970-01-01')", INT64)
    return Typed(f"(epoch_us({coerce(value, TIMESTAMP).sql}) // {UNIX_UNITS[unit]})", INT64)


def from_unix(value: Typed, unit: str) -> Typed:
    if unit == DATE:
        return shift(Typed("DATE '1970-01-01'", DATE), "+", value, "DAY")
    return Typed(f"make_timestamp(CAST({coerce(value, INT64).sql} AS BIGINT) * {UNIX_UNITS[unit]})", TIMESTAMP)


def within_range(value: Typed) -> Typed:
    """DuckDB's calendar goes on where BigQuery's ends."""
    if value.type not in TEMPORAL:
        return value
    test = f"year({value.sql}) NOT BETWEEN 1 AND 9999"
    return Typed(f"(CASE WHEN {test} THEN error('{value.type} overflow') ELSE {value.sql} END)", value.type)
