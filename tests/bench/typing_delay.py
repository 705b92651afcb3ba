"""Times the language server from an edit to its diagnostics. docs/performance.md describes the method."""

import statistics
import tempfile
import time
from pathlib import Path

from client import Client, place
from projects import MODELS, model_path, model_text, write, write_project

EDITS = 10_000
LINES = 500
ACTIONS = 3_000


def resident_megabytes(process: int) -> float:
    [line] = (line for line in Path(f"/proc/{process}/status").read_text().splitlines() if line.startswith("VmRSS"))
    return int(line.split()[1]) * 1024 / 1e6


def time_dataform(root: Path) -> None:
    write(root / "workflow_settings.yaml", "defaultProject: shop\ndefaultDataset: mart\n")
    config = 'config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "day" } }'
    for number in range(ACTIONS):
        query = f'select id, day, v from ${{ref("action_{number // 2}")}} where day >= current_date() - 3'
        write(root / f"definitions/area_{number % 50}/action_{number + 1}.sqlx", f"{config}\n{query}\n\n")
    path = root / "definitions/area_49/action_3000.sqlx"
    client = Client(root / "cache")
    client.initialize()
    start = time.perf_counter()
    client.open(path.as_uri(), path.read_text())
    findings = [each["code"] for each in client.next_diagnostics(path.as_uri())["diagnostics"]]
    print(f"Dataform, {ACTIONS} files: {findings} after {time.perf_counter() - start:.1f} s")
    delays = []
    for version in range(1, 201):
        start = time.perf_counter()
        client.change(path.as_uri(), version, place(2, 0), place(2, 999), f"and v > {version}")
        assert client.next_diagnostics(path.as_uri())["version"] == version
        delays.append((time.perf_counter() - start) * 1e3)
    print_delays(delays)
    client.close()


def print_delays(delays: list[float]) -> None:
    print(f"median {statistics.median(delays):.1f} ms, 95th percentile {statistics.quantiles(delays, n=20)[-1]:.1f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        write_project(root)
        text = model_text(MODELS - 2)
        columns = (
            f"    if(a.value_1 > {i}, b.value_2 * 2, 0) as extra_{i},\n" for i in range(LINES - text.count("\n"))
        )
        text = text.replace("  select\n", "  select\n" + "".join(columns))
        uri = (root / model_path(MODELS - 2)).as_uri()
        client = Client(root / "cache")
        client.initialize()
        client.open(uri, text)
        print("findings:", [each["code"] for each in client.next_diagnostics(uri)["diagnostics"]])
        delays = []
        for version in range(1, EDITS + 1):
            # Every fifth edit leaves the line half typed.
            line = f"    a.value_1 + {version}" + (" as edited," if version % 5 else " + (")
            start = time.perf_counter()
            client.change(uri, version, place(10, 0), place(10, 999), line)
            assert client.next_diagnostics(uri)["version"] == version
            delays.append((time.perf_counter() - start) * 1e3)
            if version in (100, 1_000, EDITS):
                print(f"after {version} edits: {resident_megabytes(client.process.pid):.1f} MB")
        print_delays(delays)
        client.close()
        time_dataform(root / "dataform")


if __name__ == "__main__":
    main()
