"""`cmake --install` and the Debian package."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from commands import BUILD, ROOT, assert_program_works, run

USER = Path(__file__).with_name("user")
PEAK = "39.8\n"  # 1000 / (8 pi)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it was installed."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "second")


def test_nothing_points_into_the_checkout(prefix):
    for path in *prefix.glob("lib*/cmake/lumik/*"), *prefix.glob("lib*/pkgconfig/*"):
        assert not re.search(f"{re.escape(str(ROOT))}|cuda", path.read_text())
    for path in prefix / "bin/lumik", *prefix.glob("lib*/liblumik.so"):
        assert "PATH" not in run("readelf", "--dynamic", path)
    assert_program_works(prefix / "bin/lumik")


@pytest.mark.parametrize("language", ["C", "CXX"])
def test_find_package(prefix, language):
    source = shutil.copytree(USER, "user")
    run("cmake", source, "-Bbuild", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DLANGUAGE={language}")
    run("cmake", "--build", "build")
    assert run("build/with_lumik") == run("build/with_lumik_static") == PEAK
    assert "liblumik" not in run("ldd", "build/with_lumik_static")


@pytest.mark.parametrize("static", [[], ["--static"]])
def test_pkg_config(prefix, static):
    (folder,) = prefix.glob("lib*/pkgconfig")
    flags = run("pkg-config", "--cflags", "--libs", *static, "lumik", PKG_CONFIG_PATH=folder)
    if static:
        flags = flags.replace("-llumik", "-l:liblumik.a")
    run("cc", "-std=c99", USER / "blur.c", *flags.split())
    assert run("./a.out", LD_LIBRARY_PATH="" if static else folder.parent) == PEAK


def test_the_manual_has_every_flag_of_every_command(prefix):
    page = prefix / "share/man/man1/lumik.1"
    groff = ["groff", "-k", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=999n", page]
    result = subprocess.run(groff, capture_output=True, text=True, check=True)
    assert not result.stderr
    sections = re.split(r"^   ([a-z-]+)\n", result.stdout.split("\nENVIRONMENT")[0], flags=re.M)
    sections = dict(zip(sections[1::2], sections[2::2], strict=True))
    assert {"gaussian", "white-tophat", "render", "h-minima", "info"} <= set(sections)
    for command, text in sections.items():
        words = run(prefix / "bin/lumik", "help", command).split()
        assert text.split() == words[1:]


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("de", "demodulate devices"),
        ("help h-", "h-maxima h-minima"),
        ("dilate in.tif --b", "--ball --box --border --byte-order"),
        ("dilate in.tif --border ", "nearest reflect mirror wrap constant ignore"),
        ("render in.csv --model = f", "flux"),
        ("dilate in.tif --then me", "mean median"),
        ("dilate in.tif --then gaussian --s", "--sigma"),
        ("dilate in.tif -o ", ""),
    ],
)
def test_completion(prefix, line, offers):
    script = """source "$0"; COMP_WORDS=(lumik "$@"); COMP_CWORD=$#
        _lumik lumik "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    completion = prefix / "share/bash-completion/completions/lumik"
    assert run("bash", "-c", script, completion, *line.split(" ")) == f"{offers}\n"


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's tools")
def test_debian_package(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("lumik_*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends")
    assert "libtiff" in needs
    assert not re.search("cuda|nvidia|octave|jre", needs)
    assert "Inst lumik" in run("apt-get", "install", "--simulate", "--reinstall", package)

    run("dpkg-deb", "--extract", package, "root")
    assert_program_works("root/usr/bin/lumik")
    for path in "man/man1/lumik.1", "bash-completion/completions/lumik", "doc/lumik/copyright":
        assert Path("root/usr/share", path).stat().st_size
    (library,) = Path("root/usr").glob("lib*/**/liblumik.so")
    run("cc", USER / "blur.c", "-Iroot/usr/include", library)
    assert run("./a.out", LD_LIBRARY_PATH=library.parent) == PEAK
