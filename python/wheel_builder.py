"""What pip calls to build the wheel (PEP 517). It needs only CMake, so it also works on a cluster without a network.

The wheel is the package, with an install of the command, the library and the adapters inside it. CMAKE_ARGS may hold
more options for CMake.
"""
from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
SOURCE_PARTS = "CMakeLists.txt README.md pyproject.toml cmake docs include python src viewers".split()
VERSION, SUMMARY = re.findall(r'project\(nestlog VERSION (\S+) .* DESCRIPTION "(.*)"',
                              (SOURCE / "CMakeLists.txt").read_text(encoding="utf-8"))[0]
STEM = f"nestlog-{VERSION}"
TAG = "cp39-abi3-" + re.sub(r"\W", "_", sysconfig.get_platform())
METADATA = f"Metadata-Version: 2.2\nName: nestlog\nVersion: {VERSION}\nSummary: {SUMMARY}\nRequires-Python: >=3.9\n"

OPTIONS = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_TESTING=OFF", "-DNESTLOG_EXAMPLES=OFF", "-DNESTLOG_FORTRAN=OFF",
           "-DCMAKE_INSTALL_BINDIR=nestlog/bin", "-DCMAKE_INSTALL_LIBDIR=nestlog/lib", "-DNL_PYTHON_FOLDER=.",
           f"-DPython3_EXECUTABLE={sys.executable}"]
FOR_LINKING = re.compile(r"/lib/(cmake/|pkgconfig/|libnestlog-mpi\.|libnestlog\.so(?!\.0$))")


def _own_environment() -> list[str]:
    """The options for an MPI and a PETSc that lie beside this Python, as conda's do."""
    prefixes = sorted({sys.prefix, sys.base_prefix} - {"/usr"})
    wrappers = [f"{prefix}/bin/mpicc" for prefix in prefixes if Path(prefix, "bin/mpicc").exists()]
    petscs = [prefix for prefix in prefixes if Path(prefix, "lib/pkgconfig/PETSc.pc").exists()]
    return [f"-DNESTLOG_MPI_COMPILERS={';'.join(wrappers)}", f"-DNESTLOG_PETSC_DIRS={';'.join(petscs)}"]


def _install(build: Path, prefix: Path) -> None:
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(min(len(os.sched_getaffinity(0)), 8))
    options = [*OPTIONS, *_own_environment(), *shlex.split(os.environ.get("CMAKE_ARGS", ""))]
    subprocess.run(["cmake", "-S", SOURCE, "-B", build, *options], check=True)
    subprocess.run(["cmake", "--build", build, "--parallel", jobs], check=True)
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True)
    if not (prefix / "nestlog/_native.abi3.so").exists():
        sys.exit(f"nestlog: {sys.executable} has no Python.h; install your system's python3-dev or python3-devel")


def _pack(wheel: Path, prefix: Path) -> None:
    files = {str(path.relative_to(prefix)): path for path in sorted(prefix.glob("nestlog/**/*")) if path.is_file()}
    contents = {name: path.read_bytes() for name, path in files.items() if not FOR_LINKING.search(name)}
    about = {"METADATA": METADATA,
             "WHEEL": f"Wheel-Version: 1.0\nGenerator: nestlog\nRoot-Is-Purelib: false\nTag: {TAG}\n",
             "entry_points.txt": "[console_scripts]\nnestlog = nestlog._command:main\n"}
    contents.update({f"{STEM}.dist-info/{name}": text.encode() for name, text in about.items()})
    record = ""
    for name, data in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(data)}\n"
    contents[f"{STEM}.dist-info/RECORD"] = f"{record}{STEM}.dist-info/RECORD,,\n".encode()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/bin/" in name else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    wheel = Path(wheel_directory, f"{STEM}-{TAG}.whl")
    with tempfile.TemporaryDirectory(prefix="nestlog-wheel-") as folder:
        _install(Path(folder, "build"), Path(folder, "prefix"))
        _pack(wheel, Path(folder, "prefix"))
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    sdist = Path(sdist_directory, f"{STEM}.tar.gz")
    with tarfile.open(sdist, "w:gz") as archive:
        for part in SOURCE_PARTS:
            archive.add(SOURCE / part, f"{STEM}/{part}",
                        filter=lambda item: None if "__pycache__" in item.name else item)
        entry = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        entry.size = len(METADATA.encode())
        archive.addfile(entry, io.BytesIO(METADATA.encode()))
    return sdist.name
