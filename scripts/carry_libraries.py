"""Puts libraries and their licences into a copy of a wheel: carry_libraries.py WHEEL FOLDER.

The licences come from Debian's packages, which auditwheel lists in its bill of materials.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LINKED_STATICALLY = ["libhdf5-dev"]


def run(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)


def add_licences(info: Path) -> None:
    components = json.loads((info / "sboms/auditwheel.cdx.json").read_text())["components"]
    packages = {each["name"] for each in components} - {"lumik"}
    for package in *packages, *LINKED_STATICALLY:
        shutil.copy(f"/usr/share/doc/{package}/copyright", info / "licenses" / package)


def main(wheel: str, folder: str) -> None:
    with tempfile.TemporaryDirectory() as work:
        run("auditwheel", "repair", wheel, "--wheel-dir", work, "--zip-compression-level=0")
        run("wheel", "unpack", *Path(work).glob("*.whl"), "--dest", work)
        (info,) = Path(work).glob("*/*.dist-info")
        add_licences(info)
        Path(folder).mkdir(exist_ok=True)
        run("wheel", "pack", info.parent, "--dest-dir", folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
