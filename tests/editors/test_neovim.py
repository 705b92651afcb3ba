"""Headless Neovim, with the configuration that is shipped, mends a dbt model as `--fix` does."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import PRUNELINT

ROOT = Path(__file__).resolve().parents[2]


class Neovim(unittest.TestCase):
    def test_a_fix_clears_the_diagnostic_in_a_file_with_emoji_and_crlf(self) -> None:
        work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        model = shutil.copytree(ROOT / "corpus/bikes_dbt", work / "bikes 🚲") / "models/marts/rides.sql"
        before = ("{# 🚲 é #}" + model.read_text()).replace("\n", "\r\n").encode()
        model.write_bytes(before)
        subprocess.check_output([PRUNELINT, "check", model, "--fix", "--unsafe-fixes"])
        expected = model.read_bytes()
        self.assertIn(b"incremental_predicates", expected)

        env = os.environ | {"PATH": f"{PRUNELINT.parent}{os.pathsep}{os.environ['PATH']}"}
        env |= {f"XDG_{kind}_HOME": str(work / kind) for kind in ("CACHE", "DATA", "STATE")}
        shutil.copytree(ROOT / "editors/neovim", work / "nvim")
        for encoding in ("utf-8", "utf-16", "utf-32"):
            model.write_bytes(before)
            offer = (
                f"lua vim.lsp.config('*', {{capabilities = {{general = {{positionEncodings = {{'{encoding}'}}}}}}}})"
            )
            command = ["nvim", "--clean", "--headless", "--cmd", f"set runtimepath+={work}/nvim", "--cmd", offer]
            command += ["-l", str(Path(__file__).with_name("session.lua")), str(model)]
            done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
            self.assertEqual((done.returncode, done.stdout), (0, "unbounded-merge: unique_key"), done.stderr)
            self.assertEqual(model.read_bytes(), expected)
