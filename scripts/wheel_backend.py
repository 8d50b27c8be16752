#!/usr/bin/env python3
"""Builds the wheel, for pip (PEP 517) or by itself. Usage: wheel_backend.py FOLDER

The wheel is the Python package, and what `make install` gives with the environment as its prefix.
That has a second copy of the package: the one that arena puts on its programs' PYTHONPATH, where
site-packages would bring them every other package too. Each binary comes with its libraries.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r'ARENA_VERSION "(.*)"', (ROOT / "src/base/version.h").read_text())[0]
NAME = f"arena-{VERSION}"
ON_EVERY_SYSTEM = r"lib(c|m|dl|pthread|rt|gcc_s)\.so|ld-linux"


def metadata() -> str:
    return ("Metadata-Version: 2.1\nName: arena\n"
            f"Version: {VERSION}\n"
            "Summary: Tells which game-playing strategy is stronger\n"
            "License: MIT\nRequires-Python: >=3.10\n"
            "Classifier: Operating System :: POSIX :: Linux\nClassifier: Typing :: Typed\n"
            "Description-Content-Type: text/markdown\n\n"
            + (ROOT / "README.md").read_text(encoding="utf-8"))


def make(*words: str) -> None:
    try:
        subprocess.run(["make", f"PYTHON={sys.executable}", *words], cwd=ROOT, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"arena did not build: {error}\nIt needs a C compiler, make, Python's headers "
                 "(python3-dev) and the libraries that docs/install.md lists.")


def bundle_libraries(binary: Path, folder: Path) -> None:
    subprocess.run(["strip", binary], check=True)
    listing = subprocess.run(["ldd", binary], check=True, capture_output=True, text=True).stdout
    for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing):
        if not re.match(ON_EVERY_SYSTEM, name):
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)


def lay_out(stage: Path) -> None:
    data = stage / f"{NAME}.data"
    make("install", "FOR_WHEEL=1", f"DESTDIR={data}/", "PREFIX=PREFIX")
    prefix = (data / "PREFIX").rename(data / "data")
    scripts = (prefix / "bin").rename(data / "scripts")
    package = prefix / "share/arena/python/arena"
    bundle_libraries(scripts / "arena", prefix / "lib/arena")
    bundle_libraries(package / "_rules.abi3.so", package)
    shutil.copytree(package, stage / "arena")
    settings = prefix / "share/pkgconfig/arena.pc"
    settings.write_text(settings.read_text().replace("=PREFIX", "=${pcfiledir}/../.."))


def tag_of(files: dict[str, bytes]) -> str:
    """It names the oldest glibc that has every symbol that the binaries use."""
    needed = max(int(minor) for contents in files.values() if contents.startswith(b"\x7fELF")
                 for minor in re.findall(rb"GLIBC_2\.(\d+)", contents))
    return f"cp310-abi3-manylinux_2_{needed}_{platform.machine()}"


def record_of(files: dict[str, bytes]) -> str:
    def digest(contents: bytes) -> str:
        return base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")

    return "".join(f"{path},sha256={digest(contents)},{len(contents)}\n"
                   for path, contents in files.items())


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder))
        paths = {str(path.relative_to(folder)): path
                 for path in sorted(Path(folder).rglob("*")) if path.is_file()}
        files = {name: path.read_bytes() for name, path in paths.items()}
        programs = {name for name, path in paths.items() if path.stat().st_mode & 0o100}
    tag, info = tag_of(files), f"{NAME}.dist-info"
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = metadata().encode()
    files[f"{info}/WHEEL"] = ("Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: false\n"
                              f"Tag: {tag}\n").encode()
    files[f"{info}/RECORD"] = f"{record_of(files)}{info}/RECORD,,\n".encode()
    os.makedirs(wheel_directory, exist_ok=True)
    with zipfile.ZipFile(Path(wheel_directory, f"{NAME}-{tag}.whl"), "w") as wheel:
        for name, contents in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in programs else 0o100644) << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return f"{NAME}-{tag}.whl"


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(metadata(), encoding="utf-8")
    return info.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    make("dist")
    with tarfile.open(ROOT / f"build/{NAME}.tar.gz") as source, \
            tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as sdist:
        for member in source:
            sdist.addfile(member, source.extractfile(member) if member.isfile() else None)
        about = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        about.size = len(metadata().encode())
        sdist.addfile(about, io.BytesIO(metadata().encode()))
    return f"{NAME}.tar.gz"


if __name__ == "__main__":
    print("Made", os.path.join(sys.argv[1], build_wheel(sys.argv[1])))
