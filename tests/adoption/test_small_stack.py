"""macOS gives a thread 512 KiB of stack, and input within the limits must not overflow it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("PRUNELINT_BINARY", str(ROOT / "build" / "prunelint"))


class SmallStack(unittest.TestCase):
    def test_deep_input_is_checked_as_with_the_usual_stack(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        steps = "".join(f", c{i + 1} AS (SELECT id, day FROM c{i})" for i in range(650))
        for copy in range(3):
            (folder / f"nested{copy}.sql").write_text(f"DELETE d.t WHERE id = {'f(' * 480}1{')' * 480}")
            (folder / f"chain{copy}.sql").write_text(
                f"INSERT d.u WITH c0 AS (SELECT * FROM d.t){steps} SELECT * FROM c650"
            )
        (folder / "schema.sql").write_text("CREATE TABLE d.t (id INT64, day DATE) PARTITION BY day")
        (folder / "flow" / "definitions").mkdir(parents=True)
        (folder / "flow" / "workflow_settings.yaml").write_text("defaultDataset: mart")
        (folder / "flow" / "definitions" / "endless.js").write_text("const f = () => f() + 1; f();")

        def check(stack: int, jobs: int) -> tuple[int, str]:
            command = ["bash", "-c", f'ulimit -s {stack}; "$0" check . --format concise --jobs {jobs}', BINARY]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            return done.returncode, done.stdout

        usual = check(8192, 1)
        self.assertEqual(usual[1].count("[unbounded-delete]"), 3, usual)
        self.assertIn("stack overflow", usual[1])
        for jobs in (1, 3):
            self.assertEqual(check(512, jobs), usual)
