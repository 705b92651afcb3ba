"""Times prunelint beside other BigQuery parsers. docs/performance.md describes the method."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PRUNELINT = str(HERE.parents[1] / "build" / "prunelint")
ROUNDS = 21
PEER_ROUNDS = 3
COLD_FILE_BYTES = 10_000
SYNTHETIC_LOAD = """MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 3
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
"""


@dataclass
class Usage:
    wall: float
    cpu: float


def measure(command: Sequence[str]) -> Usage:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"bench: {command[0]} failed")
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)


def medians(*commands: Sequence[str], rounds: int = ROUNDS) -> list[Usage]:
    """The commands take turns, so that a busy moment hits them all alike."""
    runs = [[measure(command) for command in commands] for _ in range(rounds)]
    return [
        Usage(statistics.median(run.wall for run in own), statistics.median(run.cpu for run in own))
        for own in zip(*runs, strict=True)
    ]


def check(path: Path, jobs: int = 1) -> list[str]:
    return [PRUNELINT, "check", str(path), "--jobs", str(jobs)]


def peak_megabytes(command: Sequence[str]) -> float:
    """Read from /proc, since a child's own figure starts at the size of the process that forked it."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM"):
                    peak = int(line.split()[1])
    return peak * 1024 / 1e6


def copy_plain_files(folder: Path, scratch: Path) -> list[Path]:
    """The peers know no templates, so only files without them are compared."""
    copies = []
    for file in sorted(folder.rglob("*.sql")):
        if not file.is_file() or any(marker in file.read_bytes() for marker in (b"{{", b"{%")):
            continue
        copy = scratch / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copies.append(Path(shutil.copy(file, copy)))
    return copies


def peer_commands(files: Sequence[Path], listing: Path) -> dict[str, list[str]]:
    listing.write_text("\n".join(map(str, files)))
    return {
        "sqlglot": [sys.executable, str(HERE / "sqlglot_peer.py"), str(listing)],
        "bq2cst": ["node", str(HERE / "peers.cjs"), "bq2cst", str(listing)],
        "ZetaSQL": ["node", str(HERE / "peers.cjs"), "zetasql", str(listing)],
    }


def compare_throughput(folder: Path, files: Sequence[Path], scratch: Path) -> None:
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    [own] = medians(check(folder))
    report = json.loads(subprocess.run([*check(folder), "--format", "json"], capture_output=True, check=False).stdout)
    refused = {finding["path"] for finding in report["findings"] if finding["rule"] == "syntax-error"}
    print(f"{len(files)} files, {megabytes:.1f} MB\n")
    print(f"{'':22}{'CPU s':>8}{'MB/s':>8}{'slower':>8}{'accepted':>10}")
    print(f"{'prunelint, whole check':22}{own.cpu:8.3f}{megabytes / own.cpu:8.2f}{'':8}{len(files) - len(refused):10}")
    for name, command in peer_commands(files, scratch / "all.txt").items():
        runs = [json.loads(subprocess.check_output(command)) for _ in range(PEER_ROUNDS)]
        seconds = max(statistics.median(run["seconds"] for run in runs), 0.001)
        figures = f"{seconds:8.3f}{megabytes / seconds:8.2f}{seconds / own.cpu:7.0f}x{runs[0]['accepted']:10}"
        print(f"{name + ', parse':22}{figures}", flush=True)


def compare_cold_start(files: Sequence[Path], scratch: Path) -> None:
    file = min(files, key=lambda each: abs(each.stat().st_size - COLD_FILE_BYTES))
    peers = peer_commands([file], scratch / "one.txt")
    own, *others = medians(check(file), *peers.values(), rounds=11)
    print(f"\nCold process on {file.stat().st_size} bytes: prunelint {own.wall * 1e3:.1f} ms")
    for name, usage in zip(peers, others, strict=True):
        print(f"  {name} {usage.wall * 1e3:.0f} ms, {usage.wall / own.wall:.0f}x")


def measure_scaling(folder: Path, scratch: Path) -> None:
    for copy in range(10):
        shutil.copytree(folder, scratch / "tenfold" / str(copy))
    twice = ["sh", "-c", '"$@" & "$@"; wait', "sh", *check(folder)]
    one, two, pair, tenfold = medians(check(folder), check(folder, 2), twice, check(scratch / "tenfold"))
    print(f"\nTwo threads against one, wall time: {one.wall / two.wall:.2f}x")
    print(f"  two separate processes, which is all that the machine allows: {2 * one.wall / pair.wall:.2f}x")
    print(f"Ten times the files, CPU time: {tenfold.cpu / one.cpu:.1f}x")
    for name, count in (("short.sql", 3_000), ("long.sql", 30_000)):
        (scratch / name).write_text(SYNTHETIC_LOAD * count)
    short, long = medians(check(scratch / "short.sql"), check(scratch / "long.sql"), rounds=7)
    print(f"Ten times the statements in a synthetic file, CPU time: {long.cpu / short.cpu:.1f}x")
    print(f"Peak memory on two threads: {peak_megabytes(check(folder, 2)):.0f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        files = copy_plain_files(Path(sys.argv[1]), scratch / "files")
        if not files:
            sys.exit(f"bench: {sys.argv[1]} holds no SQL file without templates")
        compare_throughput(scratch / "files", files, scratch)
        compare_cold_start(files, scratch)
        measure_scaling(scratch / "files", scratch)


if __name__ == "__main__":
    main()
