"""Compiles standalone Java against an install. A file's name is its main class, which is in no package."""

import os
from pathlib import Path

from tfparity.bindings.java import BINDING
from tfparity.reproduce.toolchain import Built, result_of, run_compiler
from tfparity.target import Install


def build(install: Install, files: list[Path]) -> list[Built]:
    java = [f"{install.settings['java_home']}/bin/java", *install.settings["options"], "-Dfile.encoding=UTF-8"]
    classpath = os.pathsep.join(install.settings["classpath"])
    run_compiler(install, [*java, BINDING.folder / "CompileEach.java", classpath, *files])
    java.append("-XX:-CreateCoredumpOnCrash")
    # The archive of classes holds only for a class path that starts as its own did.
    return [result_of(file, *java, "-cp", f"{classpath}{os.pathsep}{file.parent}", file.stem) for file in files]
