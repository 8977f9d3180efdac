"""Builds the C library into the package, from the Go source in the folder above. That needs Go and a C compiler."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent.parent


class BuildWithGo(build_ext):
    def get_ext_filename(self, fullname):
        return os.path.join(*fullname.split(".")) + ".so"

    def build_extension(self, ext):
        if not shutil.which("go"):
            raise SystemExit("Building hindsight needs Go on PATH: see https://go.dev/doc/install")
        library = Path(self.get_ext_fullpath(ext.name)).resolve()
        command = ["go", "build", "-trimpath", "-buildmode=c-shared", "-o", library, "./cmd/libhindsight"]
        subprocess.run(command, cwd=ROOT, env={**os.environ, "CGO_ENABLED": "1"}, check=True)
        library.with_suffix(".h").unlink()


setup(
    version=re.search(r'Number = "(.+)"', (ROOT / "internal/version/version.go").read_text())[1],
    ext_modules=[Extension("hindsight.libhindsight", sources=[])],
    cmdclass={"build_ext": BuildWithGo},
    # ctypes loads the library, so one wheel serves every version of Python.
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
