"""Times `audit` on a million synthetic jobs. docs/performance.md describes the method."""

import json
import random
import subprocess
import tempfile
from pathlib import Path

from bench import PRUNELINT, measure, peak_megabytes

JOBS = 1_000_000
TABLES = 2_000
COLUMNS = ", ".join(f"measure_{i}" for i in range(30))


def stage(*substeps: str) -> dict[str, object]:
    timings = {f"{phase}_ms_{kind}": "120" for phase in ("wait", "read", "compute", "write") for kind in ("avg", "max")}
    steps = [{"kind": "READ", "substeps": substeps}, {"kind": "WRITE", "substeps": ["$1, $2", "TO __stage00_output"]}]
    return {"name": "S00: Input", "records_read": "90000", "steps": steps, **timings}


def job(number: int, rng: random.Random) -> dict[str, object]:
    """Half are nightly merges, of which a tenth do not prune. The other half are queries that never recur."""
    table = f"mart.table_{rng.randrange(TABLES)}"
    bound = "WHERE greater_or_equal($2, 20513)"
    if number % 2:
        query = f"SELECT {COLUMNS}, x_{number:x}_ FROM {table} WHERE name = 'a'"
        stages = [stage("$1:id, $2:name", f"FROM {table}"), stage("$1, $2", "FROM __stage00_output")]
    else:
        source = f"(SELECT id, day, {COLUMNS} FROM raw.events WHERE day >= '2026-03-{rng.randrange(1, 29):02}')"
        query = f"MERGE {table} t USING {source} s ON t.id = s.id WHEN NOT MATCHED THEN INSERT ROW"
        target = ["$1:id, $2:day, $3:$file_temp_id", f"FROM {table}", *([] if table.endswith("0") else [bound])]
        stages = [
            stage("$1:id, $2:day", "FROM raw.events", bound),
            stage(*target),
            stage("$1", "FROM __stage01_output"),
        ]
    return {
        "job_id": f"job_{rng.getrandbits(128):032x}",
        "project_id": "project",
        "user_email": "loader@example.com",
        "creation_time": f"2026-03-{rng.randrange(1, 29):02} 02:00:00",
        "statement_type": query.split()[0],
        "query": query,
        "total_bytes_billed": str(rng.randrange(10**9, 10**11)),
        "total_slot_ms": "60000",
        "labels": [{"key": "dbt_invocation_id", "value": f"{number:x}"}],
        "job_stages": stages,
    }


def main() -> None:
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "jobs.jsonl")
        with path.open("w") as file:
            file.writelines(json.dumps(job(number, rng)) + "\n" for number in range(JOBS))
        command = [PRUNELINT, "audit", str(path), "--format", "json"]
        report = json.loads(subprocess.check_output(command))
        print(
            f"{report['summary']['jobs']} jobs, {path.stat().st_size / 1e9:.1f} GB, {len(report['findings'])} findings"
        )
        print(f"{measure(command).wall:.1f} s, {peak_megabytes(command):.0f} MB")


if __name__ == "__main__":
    main()
