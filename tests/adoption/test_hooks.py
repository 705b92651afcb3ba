"""The real pre-commit runs the hooks from a git URL of this repository. Its build is quick through ccache."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODEL = "models/marts/rides.sql"


class Hooks(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        person = {f"GIT_{role}_{field}": "test" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}
        self.env = os.environ | person | {"PRE_COMMIT_HOME": str(self.work / "cache"), "GIT_CONFIG_GLOBAL": os.devnull}
        self.project = self.work / "project"
        shutil.copytree(ROOT / "corpus" / "bikes_dbt", self.project)

    def call(self, *command: str, folder: Path | None = None) -> tuple[int, str]:
        done = subprocess.run(
            command, cwd=folder or self.project, env=self.env, capture_output=True, text=True, check=False
        )
        return done.returncode, done.stdout + done.stderr

    def commit(self, folder: Path | None = None) -> tuple[int, str]:
        self.call("git", "add", "--all", folder=folder)
        return self.call("git", "commit", "--message", "Change", folder=folder)

    def published_repository(self) -> Path:
        """With the work tree as it is, committed or not."""
        repository = self.work / "prunelint"
        listing = self.call("git", "ls-files", "--cached", "--others", "--exclude-standard", folder=ROOT)[1]
        for name in listing.splitlines():
            if (ROOT / name).is_file():
                (repository / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, repository / name)
        self.call("git", "init", folder=repository)
        self.commit(repository)
        self.call("git", "tag", "v0", folder=repository)
        return repository

    def use_hook(self, name: str, args: str = "") -> None:
        hook = f"{{id: {name}, args: [{args}]}}"
        config = f"repos: [{{repo: '{(self.work / 'prunelint').as_uri()}', rev: v0, hooks: [{hook}]}}]\n"
        (self.project / ".pre-commit-config.yaml").write_text(config)

    def replace(self, name: str, old: str, new: str) -> None:
        text = (self.project / name).read_text()
        self.assertIn(old, text)
        (self.project / name).write_text(text.replace(old, new))

    def assert_stopped(self, by: str) -> None:
        status, output = self.commit()
        self.assertEqual(status, 1, output)
        self.assertIn(by, output)

    def assert_passes(self) -> None:
        status, output = self.commit()
        self.assertEqual(status, 0, output)
        self.assertIn("Passed", output)

    def test_commits_are_stopped_and_mended(self) -> None:
        self.published_repository()
        self.call("git", "init")
        self.use_hook("prunelint")
        self.call("pre-commit", "install")
        self.assert_stopped("unbounded-merge")
        [binary] = (self.work / "cache").glob("repo*/build/prunelint")
        built = binary.stat().st_mtime_ns

        # With the partition column in the key the fix is safe, and the fixing hook makes it.
        self.use_hook("prunelint-fix")
        self.replace(MODEL, "'ride_id'", "['ride_id', 'ride_day']")
        self.assert_stopped("files were modified")
        self.assert_passes()
        self.assertEqual(binary.stat().st_mtime_ns, built)

        # That clone is a fresh one, so it also shows that `install` works from one.
        status, output = self.call(str(binary.parents[1] / "dev"), "install", str(self.work / "prefix"))
        self.assertEqual(status, 0, output)
        self.env["PATH"] = f"{self.work / 'prefix/bin'}{os.pathsep}{self.env['PATH']}"
        self.use_hook("prunelint-system")
        self.replace("macros/days_back.sql", "var('lookback_days')", "30")
        self.assert_stopped("bound-narrower-than-source")

        # Against HEAD, a fault that is there already passes, and a window that grows a hundredfold does not.
        self.use_hook("prunelint-system", "--base, HEAD")
        self.call("git", "add", "--all")
        self.call("git", "commit", "--no-verify", "--message", "Accept")
        self.replace(MODEL, "select", "-- Rides.\nselect")
        self.assert_passes()
        self.replace("macros/days_back.sql", "30", "3000")
        self.assert_stopped("cost-regression")

        # With nothing staged, `--base HEAD` would compare the files with themselves.
        self.call("git", "commit", "--no-verify", "--message", "Widen")
        self.assertIn("cost-regression", self.call("pre-commit", "run", "--from-ref=HEAD~1", "--to-ref=HEAD")[1])
        self.assertIn("bound-narrower-than-source", self.call("pre-commit", "run", "--all-files")[1])
