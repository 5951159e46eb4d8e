"""Finds a JDK and Maven, on the machine or from conda-forge."""

import os
import re
import shutil
import ssl
from pathlib import Path

from tfparity.locations import cache_root, project
from tfparity.provision import conda
from tfparity.provision.tools import ask, run

OLDEST = 11
LIBJVM = "lib/server/libjvm.so"
# The system's certificates on Debian and its kin, on Red Hat and on SUSE.
BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem")


def java_home() -> Path:
    named = os.environ.get("JAVA_HOME")
    for java in filter(None, (named and f"{named}/bin/java", shutil.which("java"))):
        settings = dict(re.findall(r"(java\.[\w.]+) = (.*)", ask(java, "-XshowSettings:properties", "-version")))
        if settings and float(settings["java.specification.version"]) >= OLDEST:
            home = Path(settings["java.home"])
            if (home / "bin/javac").exists() and (home / LIBJVM).exists():
                return home
    return _fetched() / "lib/jvm"


def maven(folder: Path) -> tuple[str, dict[str, str]]:
    """The `mvn` command, and the environment to run it with in `folder`."""
    home = java_home()
    environment = {"JAVA_HOME": str(home)}
    if home.is_relative_to(cache_root()):
        environment["MAVEN_OPTS"] = f"{_trust(home, folder)} {os.environ.get('MAVEN_OPTS', '')}"
    return shutil.which("mvn") or str(_fetched() / "bin/mvn"), environment


def _fetched() -> Path:
    return conda.prefix("java", ["openjdk=17", "maven=3"], f"lib/jvm/{LIBJVM}")


def _trust(home: Path, folder: Path) -> str:
    """The flag that makes a fetched JDK trust what the system does, such as a company's proxy."""
    candidates = filter(None, (ssl.get_default_verify_paths().cafile, *BUNDLES))
    bundle = next(filter(os.path.isfile, candidates), "")
    if not bundle:
        return ""
    # Relative, because Maven splits its options at spaces.
    store = "trust.jks"
    if not (folder / store).exists():
        command = [str(home / "bin/java"), str(project("java") / "tools/TrustStore.java"), bundle, store]
        run("giving the JDK the system's certificates", command, folder, f"Check that {bundle} holds certificates.")
    return f"-Djavax.net.ssl.trustStore={store}"
