"""Runs clang-tidy once on each C file: tidy.py CLANG-TIDY BUILD-FOLDER."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GCC_ONLY = re.compile(r" -fno-(thread-jumps|tree-\S+)")


def compile_commands(build: Path) -> dict[str, object]:
    """One command a file. Left alone, clang-tidy would check a template once for each instance."""
    entries = json.loads((build / "compile_commands.json").read_text())
    written = (each for each in entries if build.resolve() not in Path(each["file"]).parents)
    commands = {entry["file"]: entry for entry in written if entry["file"].endswith(".c")}
    for entry in commands.values():
        entry["command"] = GCC_ONLY.sub("", entry["command"])

    # These are built by pip or by the user, so the build folder does not know them.
    python = ["-isystem", sysconfig.get_path("include"), "-DPy_LIMITED_API=0x030b0000"]
    for file in map(str, [*ROOT.glob("bindings/python/*.c"), *ROOT.glob("examples/*.c")]):
        arguments = ["cc", "-std=c11", f"-I{ROOT}/include", f"-I{ROOT}/src", *python, "-c", file]
        commands[file] = {"directory": str(ROOT), "file": file, "arguments": arguments}
    return commands


def borrow_openmp_header(folder: str) -> list[str]:
    """Clang's omp.h is a package whose versions conflict. GCC's serves, less one attribute."""
    header = subprocess.check_output(["gcc", "-print-file-name=include/omp.h"], text=True)
    Path(folder, "omp.h").symlink_to(header.strip())
    return [f"--extra-arg=-isystem{folder}", "--extra-arg=-D__malloc__(...)=__malloc__"]


def main(clang_tidy: str, build: str) -> int:
    commands = compile_commands(Path(build))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(folder, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        options = ["--quiet", "-p", folder, *borrow_openmp_header(folder)]

        def is_clean(file: str) -> bool:
            result = subprocess.run([clang_tidy, *options, file], capture_output=True, text=True)
            if result.returncode:
                print(result.stdout or result.stderr, end="", flush=True)
            return result.returncode == 0

        clean = sum(pool.map(is_clean, commands))
    print(f"clang-tidy: {clean} of {len(commands)} files are clean")
    return clean != len(commands)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
