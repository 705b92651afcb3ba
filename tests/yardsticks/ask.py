"""Prints one script that has BigQuery run each shape, and sets the bytes that it processes beside our verdicts."""

import argparse
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

from product import Product

SHAPES = Path(__file__).resolve().parents[2] / "corpus" / "bigquery.sql"
EXPIRY = "OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 1 DAY))"
# No table grows past 50 MiB, and one may be billed both as a source and as a target.
DOLLARS_FOR_A_READ = 2 * 50 / 2**20 * 6.25


@dataclass(frozen=True)
class Shape:
    name: str
    sql: str
    reads: list[dict[str, str]]  # As `explain` gives them.

    @property
    def verdicts(self) -> str:
        judged = [read for read in self.reads if read["verdict"] != "not-read" and read["table"].startswith("lab.")]
        return ", ".join(dict.fromkeys(f"{read['table'].removeprefix('lab.')}: {read['verdict']}" for read in judged))


def tables_and_texts() -> tuple[str, dict[str, str]]:
    tables, *parts = re.split(r"^-- shape: (.*)\n", SHAPES.read_text(), flags=re.MULTILINE)
    return tables.partition("\n")[2].strip(), dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


def shapes_of(product: Product) -> list[Shape]:
    """Each as it is written, and then as prunelint's edit leaves it."""
    tables, written = tables_and_texts()
    layouts = "".join(
        f"CREATE TABLE {name} (id INT64, day DATE, ts TIMESTAMP, amount INT64){layout};\n"
        for name, layout in re.findall(r"CREATE TABLE (\S+)(.*?) AS\s", tables)
    )
    around = {"prunelint.toml": 'catalog = ["tables.ddl"]', "tables.ddl": layouts}
    texts: dict[str, str] = {}
    edited = product.check([around | {"load.sql": sql} for sql in written.values()], fix=True)
    for (name, sql), after in zip(written.items(), edited, strict=True):
        texts[name] = sql
        if after.files["load.sql"] != sql:
            texts[f"{name}, after our edit"] = after.files["load.sql"]
    shapes = [Shape(name, sql, []) for name, sql in texts.items()]
    with product.laid_out([around | {"load.sql": shape.sql} for shape in shapes]) as root:
        for statement in json.loads(product.run(root, "explain", "--format=json"))["statements"]:
            shapes[int(statement["path"].split("/")[0])].reads.extend(statement["reads"])
    return shapes


def step_for(number: int, shape: Shape) -> str:
    """A handler runs with the failed statement's transaction still open."""
    roll_back = "BEGIN ROLLBACK TRANSACTION; EXCEPTION WHEN ERROR THEN SET refusal = refusal; END;\n"
    return f"""
-- {number}. {shape.name}
SET (bytes_before, refusal) = (@@script.bytes_processed, CAST(NULL AS STRING));
BEGIN
{shape.sql}
EXCEPTION WHEN ERROR THEN
SET refusal = @@error.message;
{roll_back * ("TRANSACTION" in shape.sql)}END;
SET answers = ARRAY_CONCAT(answers, [STRUCT({number} AS number, '{shape.name}' AS shape,
  '{shape.verdicts}' AS our_verdicts,
  @@script.bytes_processed - bytes_before AS bytes_processed, refusal AS refused)]);
"""


def script_for(dataset: str, shapes: list[Shape]) -> str:
    tables = (
        tables_and_texts()[0].replace(" AS\nSELECT id", " AS SELECT id").replace(" AS SELECT", f" {EXPIRY} AS SELECT")
    )
    reads = tables.count("FROM lab.") + sum(len(shape.reads) for shape in shapes)
    dollars = math.ceil(reads * DOLLARS_FOR_A_READ * 100) / 100
    script = f"""-- Paste this into BigQuery's console. It needs a project with billing, since the sandbox runs no DML.
-- It makes {tables.count("CREATE")} synthetic tables named `prunelint_...` in {dataset}, which expire in a day.
-- It touches no other, and stops if one of that name is there already. On demand it bills at most ${dollars:.2f}.
-- A table holds 3.2 MB in 100 days, so four days are 128 kB. That is too little for clustering to show.
DECLARE bytes_before INT64;
DECLARE refusal STRING;
DECLARE answers
  ARRAY<STRUCT<number INT64, shape STRING, our_verdicts STRING, bytes_processed INT64, refused STRING>> DEFAULT [];

{tables}
{"".join(step_for(number, shape) for number, shape in enumerate(shapes, 1))}
SELECT * FROM UNNEST(answers) ORDER BY number;
"""
    return re.sub(r"`?\blab\.([\w*]+)`?", rf"`{dataset}.prunelint_\1`", script)


def dataset_name(text: str) -> str:
    if not re.fullmatch(r"([a-z][a-z0-9-]*\.)?\w+", text, re.ASCII):
        raise argparse.ArgumentTypeError("it must be DATASET or PROJECT.DATASET")
    return text


if __name__ == "__main__":
    parser = argparse.ArgumentParser("./dev ask", description=__doc__)
    parser.add_argument("dataset", type=dataset_name, help="an existing dataset, as DATASET or PROJECT.DATASET")
    print(script_for(parser.parse_args().dataset, shapes_of(Product())), end="")
