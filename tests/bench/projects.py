"""Times prunelint on large synthetic projects. docs/performance.md describes the method."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from bench import PRUNELINT, medians, peak_megabytes

REPOSITORY = Path(__file__).resolve().parents[2]
DATAFORM = REPOSITORY / ".env/dataform/node_modules"
MODELS = 1_000
FOLDERS = 20
COLUMNS = 40
MANIFEST_BYTES = 200_000_000

MACROS = """
{% macro days_back(days=var('lookback_days')) %}date_sub(current_date(), interval {{ days }} day){% endmacro %}
{% macro sums(names) %}{% for name in names %}sum({{ name }}) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}{% endmacro %}
"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def model_config(number: int) -> dict[str, object]:
    """A quarter each are views, tables, keyed merges and overwrites."""
    partitions = {"field": "day", "data_type": "date"}
    configs: list[dict[str, object]] = [
        {"materialized": "view"},
        {"materialized": "table", "partition_by": partitions},
        {"materialized": "incremental", "unique_key": "id", "partition_by": partitions},
        {"materialized": "incremental", "incremental_strategy": "insert_overwrite", "partition_by": partitions},
    ]
    return configs[number % 4]


def model_text(number: int) -> str:
    first = f"ref('model_{number - 1}')" if number >= FOLDERS else "source('raw', 'events')"
    second = f"ref('model_{number // 2}')" if number >= FOLDERS else "source('raw', 'events')"
    columns = "".join(f"    coalesce(a.value_{i}, b.value_{i}) as value_{i},\n" for i in range(COLUMNS))
    return f"""{{{{ config({model_config(number)!r}) }}}}
{{% set names = {[f"value_{i}" for i in range(COLUMNS)]!r} %}}
with joined as (
  select
{columns}    a.id, a.day
  from {{{{ {first} }}}} a
  left join {{{{ {second} }}}} b using (id, day)
  {{% if is_incremental() %}} where a.day >= {{{{ days_back() }}}} {{% endif %}}
)
select id, day, {{{{ sums(names) }}}}
from joined
group by id, day
"""


def model_path(number: int) -> str:
    return f"models/area_{number % FOLDERS}/model_{number}.sql"


def write_project(root: Path) -> None:
    write(root / "dbt_project.yml", "name: large\nvars: {lookback_days: 3}\n")
    write(root / "macros/shared.sql", MACROS)
    write(root / "models/sources.yml", "sources: [{name: raw, tables: [{name: events, meta: {partition_by: day}}]}]\n")
    columns = "".join(f"      - name: value_{i}\n        description: A measure of the day.\n" for i in range(10))
    for folder in range(FOLDERS):
        entries = (f"  - name: model_{number}\n    columns:\n{columns}" for number in range(folder, MODELS, FOLDERS))
        write(root / f"models/area_{folder}/schema.yml", "models:\n" + "".join(entries))
    for number in range(MODELS):
        write(root / model_path(number), model_text(number))


def write_manifest(path: Path) -> None:
    """As in a real one, tests and their compiled code are most of it."""
    nodes: dict[str, object] = {
        f"model.large.model_{number}": {
            "name": f"model_{number}",
            "resource_type": "model",
            "package_name": "large",
            "original_file_path": model_path(number),
            "database": "project",
            "schema": "marts",
            "alias": f"model_{number}",
            "raw_code": model_text(number).strip(),
            "config": model_config(number),
        }
        for number in range(MODELS)
    }
    test = {"resource_type": "test", "compiled_code": model_text(0), "config": dict.fromkeys(map(str, range(40)))}
    nodes |= {f"test.large.test_{number}": test for number in range(MANIFEST_BYTES // len(json.dumps(test)))}
    schema = "https://schemas.getdbt.com/dbt/manifest/v12.json"
    metadata = {"dbt_schema_version": schema, "adapter_type": "bigquery", "project_name": "large"}
    write(path, json.dumps({"metadata": metadata, "nodes": nodes}))


def report(name: str, path: Path, rounds: int) -> None:
    command = [PRUNELINT, "check", str(path), "--format", "json"]
    summary = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["summary"]
    [usage] = medians(command, rounds=rounds)
    figures = f"{usage.wall * 1e3:7.0f} ms{peak_megabytes(command):6.0f} MB"
    print(f"{name:24}{figures}   {summary['findings']} findings, {summary['not_analyzed']} not analysed")


def compare_with_dataform(root: Path) -> None:
    shutil.copytree(REPOSITORY / "corpus/bikes_dataform", root)
    shutil.copytree(DATAFORM / "@dataform/core", root / "node_modules/@dataform/core")
    compiler = [str(DATAFORM / ".bin/dataform"), "compile", "--json", str(root)]
    own, real = medians([PRUNELINT, "check", str(root)], compiler, rounds=11)
    print(f"Dataform, the corpus project: {own.wall * 1e3:.0f} ms")
    print(f"  dataform compile {real.wall * 1e3:.0f} ms, {real.wall / own.wall:.0f}x")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        write_project(root)
        report(f"dbt, {MODELS} models", root, 11)
        report("dbt, one model of them", root / model_path(MODELS - 2), 21)
        manifest = root / "target/manifest.json"
        write_manifest(manifest)
        report(f"dbt, {manifest.stat().st_size / 1e6:.0f} MB manifest", manifest, 3)
        compare_with_dataform(root / "dataform")


if __name__ == "__main__":
    main()
