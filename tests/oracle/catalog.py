"""The tables that generated scripts read and write, and how prunelint is told of them."""

from dataclasses import dataclass

from datatypes import DATE, DATETIME, INT64, TIMESTAMP, Columns

EVENT_COLUMNS = {"id": INT64, "day": DATE, "dt": DATETIME, "ts": TIMESTAMP, "n": INT64, "loaded": TIMESTAMP, "v": INT64}
COLUMN_OF_TYPE = {DATE: "day", DATETIME: "dt", TIMESTAMP: "ts", INT64: "n"}
# `changes` holds each event twice, `details` has other times for each event, and `progress` is one row of watermarks.
SOURCES = {
    "events": EVENT_COLUMNS,
    "changes": EVENT_COLUMNS | {"version": INT64},
    "details": EVENT_COLUMNS,
    "progress": {column: kind for kind, column in COLUMN_OF_TYPE.items()},
}
# The same sources stand in both datasets, but only the first has DDL.
DECLARED, UNDECLARED = "raw", "ext"
# Only targets have this column, so in ON it hides a variable of the same name.
HIDING_COLUMN = "seen"
GRAINS = {
    DATE: ("DAY", "MONTH", "YEAR"),
    DATETIME: ("HOUR", "DAY", "MONTH", "YEAR"),
    TIMESTAMP: ("HOUR", "DAY", "MONTH", "YEAR"),
    INT64: ("RANGE",),
}


@dataclass(frozen=True)
class Target:
    type: str
    grain: str
    mirrors: bool  # It has the source's own columns, so `SELECT *` fills it.
    has_ddl: bool  # Otherwise the configuration gives its partitioning and no types.

    @property
    def name(self) -> str:
        dataset = "mart" if self.has_ddl else "configured"
        return f"{dataset}.{'copy_' if self.mirrors else ''}{self.type}_by_{self.grain}".lower()

    @property
    def column(self) -> str:
        return COLUMN_OF_TYPE[self.type] if self.mirrors else "p"

    @property
    def columns(self) -> Columns:
        return EVENT_COLUMNS if self.mirrors else {"id": INT64, "p": self.type, "v": INT64, HIDING_COLUMN: DATE}

    @property
    def partitioning(self) -> str:
        if self.type == INT64:
            return f"RANGE_BUCKET({self.column}, GENERATE_ARRAY(0, 1000, 10))"
        if self.grain == "DAY":
            return self.column if self.type == DATE else f"DATE({self.column})"
        return f"{self.type}_TRUNC({self.column}, {self.grain})"


TARGETS = [
    Target(kind, grain, mirrors, has_ddl)
    for kind, grains in GRAINS.items()
    for grain in grains
    for mirrors in (False, True)
    for has_ddl in (False, True)
]


def project_files(targets: list[Target]) -> dict[str, str]:
    """The configuration and the DDL, by file name."""

    def create(name: str, columns: Columns) -> str:
        return f"CREATE TABLE {name} ({', '.join(f'{column} {kind}' for column, kind in columns.items())})"

    ddl = [f"{create(f'{DECLARED}.{name}', columns)};\n" for name, columns in SOURCES.items()]
    settings = ['catalog = ["schema.ddl"]\n']
    for target in targets:
        if target.has_ddl:
            ddl.append(f"{create(target.name, target.columns)} PARTITION BY {target.partitioning};\n")
        else:
            settings.append(f'[tables."{target.name}"]\npartition_by = "{target.partitioning}"\n')
    return {"schema.ddl": "".join(ddl), "prunelint.toml": "".join(settings)}
