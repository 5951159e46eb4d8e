"""Finds a JDK and Maven, on the machine or from conda-forge."""

import os
import re
import shutil
from pathlib import Path

from tfparity.provision import conda
from tfparity.provision.tools import ask

OLDEST = 11
LIBJVM = "lib/server/libjvm.so"
# Where Debian, Red Hat and SUSE keep the system's certificates in Java's format.
TRUST_STORES = ("/etc/ssl/certs/java/cacerts", "/etc/pki/java/cacerts", "/var/lib/ca-certificates/java-cacerts")


def java_home() -> Path:
    named = os.environ.get("JAVA_HOME")
    for java in filter(None, (named and f"{named}/bin/java", shutil.which("java"))):
        settings = dict(re.findall(r"(java\.[\w.]+) = (.*)", ask(java, "-XshowSettings:properties", "-version")))
        if settings and float(settings["java.specification.version"]) >= OLDEST:
            home = Path(settings["java.home"])
            if (home / "bin/javac").exists() and (home / LIBJVM).exists():
                return home
    return conda.prefix("jdk", ["openjdk=17"], f"lib/jvm/{LIBJVM}") / "lib/jvm"


def maven() -> tuple[str, dict[str, str]]:
    """The `mvn` command, and the environment to run it in."""
    home = java_home()
    command = shutil.which("mvn") or str(conda.prefix("maven", ["maven=3"], "bin/mvn") / "bin/mvn")
    return command, {"JAVA_HOME": str(home)}
