"""An own build of tensorflow-java with faults in it: those of Plant.java, and another scale for Selu in its core."""

import os
import shutil
import struct
import subprocess
import zipfile
from pathlib import Path

from tfparity.bindings.java import jdk
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec

JAVASSIST = "org.javassist:javassist:3.30.2-GA"
SELU_SCALE = 1.0507009873554805


def planted(scratch):
    release, folder = install(parse_spec("java@1.1.0")), scratch / "jars"
    folder.mkdir()
    for jar in map(Path, release.settings["classpath"]):
        if jar.name.startswith("tensorflow-core-native") and "linux" in jar.name:
            _with_another_selu(jar, folder / jar.name)
        elif jar.name.startswith(("tensorflow", "ndarray", "javacpp", "protobuf")):
            shutil.copyfile(jar, folder / jar.name)
    maven, environment = jdk.maven(scratch)
    fetch = [maven, "-B", "-q", "dependency:copy", f"-Dartifact={JAVASSIST}", f"-DoutputDirectory={scratch}"]
    subprocess.run(fetch, cwd=scratch, env=os.environ | environment, check=True)
    java = f"{release.settings['java_home']}/bin/java"
    subprocess.run([java, "-cp", f"{scratch}/*", Path(__file__).with_name("Plant.java"), folder], check=True)
    return folder


def _with_another_selu(jar, copy):
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if "libtensorflow_cc" in name:
                content = content.replace(struct.pack("<f", SELU_SCALE), struct.pack("<f", 1.06))
            target.writestr(name, content)
