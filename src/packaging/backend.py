"""The build backend that pip calls. It builds the program with ./dev, and packs it as a wheel."""

import subprocess
from pathlib import Path

from package import ROOT, built_version, shared_files, write_wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    subprocess.run([ROOT / "dev", "build"], check=True)
    return write_wheel(Path(wheel_directory), built_version(), shared_files()).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise SystemExit("prunelint has no source distribution; build a wheel from a clone")
