"""Packs the built program as a wheel, an npm tarball, an archive and a VS Code extension."""

import base64
import gzip
import hashlib
import io
import json
import platform
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

from completions import completions
from extension import write_vsix
from notices import notices

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / "build" / "prunelint"
SUMMARY = "A linter for incremental BigQuery DML in SQL files, dbt and Dataform"
NOTICES = "THIRD-PARTY-NOTICES.txt"

NODE_CPU = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())

Contents = dict[str, bytes]


def mode_of(name: str) -> int:
    return 0o755 if name.endswith("/prunelint") else 0o644


def write_tarball(path: Path, folder: str, contents: Contents) -> None:
    with gzip.GzipFile(path, "wb", compresslevel=6, mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as tar:
        for name, data in contents.items():
            member = tarfile.TarInfo(f"{folder}/{name}")
            member.size, member.mode = len(data), mode_of(member.name)
            tar.addfile(member, io.BytesIO(data))


def wheel_platforms() -> list[str]:
    machine = platform.machine()
    if sys.platform == "darwin":
        return [f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{machine}"]
    # A static program needs no C library, so it runs with either.
    return [f"manylinux_2_17_{machine}", f"musllinux_1_1_{machine}"]


def write_wheel(dist: Path, version: str, shared: Contents) -> Path:
    info = f"prunelint-{version}.dist-info"
    metadata = f"Metadata-Version: 2.4\nName: prunelint\nVersion: {version}\nSummary: {SUMMARY}\n"
    metadata += f"License-File: {NOTICES}\nDescription-Content-Type: text/markdown\n\n"
    tags = "".join(f"Tag: py3-none-{name}\n" for name in wheel_platforms())
    contents = {
        f"prunelint-{version}.data/scripts/prunelint": BINARY.read_bytes(),
        f"{info}/licenses/{NOTICES}": shared[NOTICES],
        f"{info}/METADATA": metadata.encode() + shared["README.md"],
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: prunelint\nRoot-Is-Purelib: false\n{tags}".encode(),
    }
    record = ""
    for name, data in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(data)}\n"
    contents[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    path = dist / f"prunelint-{version}-py3-none-{'.'.join(wheel_platforms())}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in contents.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100000 | mode_of(name)) << 16
            wheel.writestr(member, data, zipfile.ZIP_DEFLATED)
    return path


def write_npm_tarball(dist: Path, version: str, shared: Contents) -> None:
    manifest = {
        "name": f"prunelint-{sys.platform}-{NODE_CPU}",
        "version": version,
        "description": SUMMARY,
        "bin": {"prunelint": "bin/prunelint"},
        "os": [sys.platform],
        "cpu": [NODE_CPU],
    }
    contents = {"package.json": json.dumps(manifest, indent=2).encode(), "bin/prunelint": BINARY.read_bytes()}
    write_tarball(dist / f"prunelint-{version}-{sys.platform}-{NODE_CPU}.tgz", "package", contents | shared)


def write_archive(dist: Path, version: str, shared: Contents) -> None:
    contents = {"prunelint": BINARY.read_bytes()}
    contents |= {f"completions/{name}": text.encode() for name, text in completions(BINARY).items()}
    name = f"prunelint-{version}-{sys.platform}-{platform.machine()}"
    write_tarball(dist / f"{name}.tar.gz", name, contents | shared)


def write_extension(dist: Path, version: str, shared: Contents) -> None:
    target = f"{sys.platform}-{NODE_CPU}"
    path = dist / f"prunelint-{version}-{target}.vsix"
    write_vsix(path, ROOT / ".env" / "vscode", target, version, BINARY, shared[NOTICES].decode())


def built_version() -> str:
    return subprocess.check_output([BINARY, "--version"], text=True).split()[1]


def shared_files() -> Contents:
    return {"README.md": (ROOT / "README.md").read_bytes(), NOTICES: notices(ROOT / ".env" / "build").encode()}


def main() -> None:
    dist = Path(sys.argv[1])
    dist.mkdir(parents=True, exist_ok=True)
    version, shared = built_version(), shared_files()
    for write in (write_wheel, write_npm_tarball, write_archive, write_extension):
        write(dist, version, shared)
    print("\n".join(sorted(str(path) for path in dist.glob(f"prunelint-{version}-*"))))


if __name__ == "__main__":
    main()
