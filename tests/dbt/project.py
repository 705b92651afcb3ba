"""A dbt project in a scratch folder, with the real dbt-core and prunelint to run on it."""

import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
BINARY = Path(os.environ.get("PRUNELINT_BINARY") or HERE.parents[1] / "build" / "prunelint")
QUIET = {
    "DO_NOT_TRACK": "1",
    "NO_GCE_CHECK": "true",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "PYTHONDONTWRITEBYTECODE": "1",
}
PROFILE = """
shop:
  target: dev
  outputs:
    dev: {type: bigquery, database: store, schema: main, path: store.duckdb, threads: 1}
"""


class Project:
    def __init__(self, folder: Path, files: dict[str, str]) -> None:
        self.folder = folder
        usual = {"profiles.yml": PROFILE, "dbt_project.yml": "name: shop\nprofile: shop\nconfig-version: 2\n"}
        for name, text in (usual | files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)

    def dbt(self, *arguments: str, may_fail: bool = False) -> str:
        done = subprocess.run(
            [Path(sys.executable).with_name("dbt"), *arguments, "--profiles-dir=.", "--no-use-colors"],
            cwd=self.folder,
            env=os.environ | QUIET | {"PYTHONPATH": str(HERE / "adapter")},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0 or may_fail, done.stdout + done.stderr
        return done.stdout

    def prunelint(self, *arguments: str) -> str:
        done = subprocess.run([BINARY, *arguments], cwd=self.folder, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    def alarms(self, *arguments: str) -> list[tuple[str, str]]:
        findings = json.loads(self.prunelint("check", *arguments, "--format=json"))["findings"]
        return sorted((each["model"], each["rule"]) for each in findings if each["severity"] != "note")

    def take_jobs(self) -> dict[str, list[str]]:
        """The jobs that each model has sent since the last call, each on one line."""
        log, jobs = self.folder / "store.jobs", {}
        for name, sql in map(json.loads, log.read_text().splitlines()):
            jobs.setdefault(name.split(".")[-1], []).append(" ".join(sql.split()))
        log.unlink()
        return jobs
