"""Each package is installed outside the checkout, and checks a project there."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Packages(unittest.TestCase):
    work: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.work = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.check_output([ROOT / "dev", "package", cls.work / "dist"])
        for project in ("bikes_dbt", "bikes_dataform"):
            shutil.copytree(ROOT / "corpus" / project, cls.work / "projects" / project)

    def package(self, pattern: str) -> Path:
        [path] = (self.work / "dist").glob(pattern)
        return path

    def assert_works(self, binary: Path, installed: Path) -> None:
        command = [str(binary), "check", "--format", "concise"]
        done = subprocess.run(command, cwd=self.work / "projects", env={}, capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout.count("[unbounded-merge]")), (1, 2), done.stderr)
        [notices] = installed.rglob("THIRD-PARTY-NOTICES.txt")
        for holder in ("ANTLR", "Fabrice Bellard", "Nemanja Trifunovic"):
            self.assertIn(holder, notices.read_text())

    def test_wheel(self) -> None:
        venv = self.work / "venv"
        subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", venv])
        pip = [sys.executable, "-m", "pip", "--python", str(venv / "bin/python"), "--disable-pip-version-check"]
        subprocess.check_output([*pip, "install", "--no-index", self.package("*.whl")], stderr=subprocess.STDOUT)
        self.assert_works(venv / "bin/prunelint", venv / "lib")

    def test_pip_builds_from_source(self) -> None:
        target = self.work / "from-source"
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "--no-index"]
        subprocess.check_output([*pip, "--target", target, ROOT], stderr=subprocess.STDOUT)
        self.assert_works(target / "bin/prunelint", target)

    def test_npm_tarball(self) -> None:
        prefix = self.work / "npm"
        options = ["--offline", "--no-audit", "--no-fund", "--no-update-notifier"]
        subprocess.check_output(["npm", "install", "--prefix", prefix, *options, self.package("*.tgz")])
        self.assert_works(prefix / "node_modules/.bin/prunelint", prefix)
        self.assertEqual(len(list(prefix.glob(f"node_modules/prunelint-{sys.platform}-*"))), 1)

    def test_extension(self) -> None:
        with zipfile.ZipFile(self.package("*.vsix")) as archive:
            binary = Path(archive.extract("extension/bin/prunelint", self.work / "vsix"))
            binary.chmod(archive.getinfo("extension/bin/prunelint").external_attr >> 16)
            notices = Path(archive.extract("extension/THIRD-PARTY-NOTICES.txt", self.work / "vsix"))
            self.assertIn(b"prunelint.restart", archive.read("extension/extension.js"))
        self.assertIn("vscode-languageclient", notices.read_text())
        self.assert_works(binary, self.work / "vsix")

    def test_archive(self) -> None:
        with tarfile.open(self.package("*.tar.gz")) as archive:
            archive.extractall(self.work / "archive", filter="data")
        [folder] = (self.work / "archive").iterdir()
        self.assert_works(folder / "prunelint", folder)
        script = '. "$0"; COMP_WORDS=(prunelint check --basel); COMP_CWORD=2; _prunelint; echo "${COMPREPLY[@]}"'
        offered = subprocess.check_output(["bash", "-c", script, folder / "completions/prunelint.bash"], text=True)
        self.assertEqual(offered, "--baseline\n")
