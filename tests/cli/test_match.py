"""`lumik match`."""

import csv
import io
import json
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SCENE = np.random.default_rng(2).integers(0, 256, (60, 90)).astype("u1")
FRAMES = np.array([np.roll(SCENE, (2 * k, -3 * k), (0, 1)) for k in range(4)])
TABLE = """name,file,x,y,width,height,search,threshold
bolt,,30,10,12,9,4,0.9
nut,parts/nut.png,50,30,,,,0.9
gone,parts/gone.png,20,35,,,3,0.9
,parts/nut.png,,,,,,
"""


@pytest.fixture
def match(lumik):
    """Returns the rows of a call on two frames, with a table in a folder of its own."""
    Path("job/parts").mkdir(parents=True)
    Image.fromarray(SCENE[30:45, 50:61]).convert("RGB").save("job/parts/nut.png")
    Image.fromarray(SCENE[:9, :9].T.copy()).save("job/parts/gone.png")
    np.save("in.npy", FRAMES[:2])

    def run(table, *flags, frames="in.npy"):
        Path("job/table.csv").write_bytes(table.encode())
        output = lumik.succeeds("match", frames, "--templates", "job/table.csv", *flags)
        return list(csv.DictReader(io.StringIO(output)))

    return run


def cells(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_files_and_rectangles(match):
    rows = match(TABLE, "--overlay", "seen.png")
    assert cells(rows, "frame", "template", "found") == [
        (frame, template, "0" if template == "2" else "1") for frame in "01" for template in "0123"
    ]
    assert cells([rows[4], rows[5], rows[7]], "name", "x", "y", "dx", "dy", "score", "status") == [
        ("bolt", "27", "12", "-3.0000", "2.0000", "1", "ok"),
        ("nut", "47", "32", "-3.0000", "2.0000", "1", "ok"),
        ("parts/nut.png", "47", "32", "", "", "1", "ok"),
    ]
    picture = np.asarray(Image.open("seen.png"))
    assert (picture[12, 27:39] == [0, 255, 0]).all()
    assert (picture[35, 20:29] == [255, 0, 0]).all()


@pytest.mark.parametrize(
    "table",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "Parts in this file\n\n" + TABLE.replace(",", ";").replace("0.9", "0,9") + ";;;;\n",
        "# " + TABLE.replace(",", "\t").replace("x\ty", "X [px]\tY [px]") + "# the end",
        TABLE.replace(",", ", ").replace("bolt", '"bolt"').replace("30, 10", "30.0, 1e1"),
    ],
)
def test_tables_as_they_are_saved(match, table):
    assert match(table) == match(TABLE)


def test_windows_masks_and_metrics(match):
    spoilt = SCENE[20:30, 20:30].copy()
    spoilt[:4] = 0
    Image.fromarray(spoilt).save("job/spoilt.png")
    Image.fromarray(np.indices((10, 10))[0] >= 4).save("job/mask.png")
    table = "file mask window_x window_y window_width window_height\nspoilt.png mask.png 17 -5 9 40"
    rows = match(table, "--metric", "ssd", "--threshold", 0)
    assert cells(rows, "found", "x", "score", "status") == [
        ("1", "20", "0", "clipped"),
        ("1", "17", "0", "edge clipped"),
    ]


def test_tracking_follows_what_leaves_its_window(match):
    np.save("all.npy", FRAMES)
    assert [row["found"] for row in match(TABLE, frames="all.npy")[::4]] == list("1100")
    assert match(TABLE, "--track", frames="all.npy")[12]["dx"] == "-9.0000"


def test_names_stay_text(match, lumik):
    names = ['=SUM(A1), "b"\\', "#1 größe"]
    table = 'name,x,y,w,h\n"=SUM(A1), ""b""\\",9,9,5,5\n#1 größe,9,9,1,1\n'
    assert [row["name"] for row in match(table)[:2]] == ["'" + names[0], names[1]]
    match(table, "-o", "out.json", "--search", 1)
    rows = json.loads(Path("out.json").read_text())
    assert cells(rows[:2], "name", "found", "runner_up", "status") == [
        (names[0], True, None, "ok"),
        (names[1], False, None, "flat edge"),
    ]
    Path("job/table.csv").write_bytes(table.encode("cp1252"))
    call = "match", "in.npy", "--templates", "job/table.csv", "--format", "json"
    assert "UTF-8" in lumik.fails(*call)


def test_a_grid_against_a_reference(lumik):
    np.save("before.npy", FRAMES[0].astype("u2"))
    np.save("after.npy", FRAMES[1].astype("u2"))
    flags = "--reference", "before.npy", "--grid", "16x12", "--step", 20, "--search", "4,3"
    text = lumik.succeeds("match", "after.npy", *flags, "--overlay", "field.png", "--arrows", 4)
    rows = np.genfromtxt(io.StringIO(text), delimiter=",", names=True)
    assert rows[["x", "y", "dx", "dy"]].tolist() == [
        (x - 3, y + 2, -3, 2) for y in (3, 23, 43) for x in (4, 24, 44, 64)
    ]
    assert np.asarray(Image.open("field.png"))[9 + 8, 32 - 12].tolist() == [0, 255, 0]


def test_a_pipe_is_answered_frame_by_frame(lumik):
    call = lumik.command("match", "-", "--raw", "90x60:u8", "--grid", 40, "--format", "json")
    with subprocess.Popen(
        call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        text = b""
        for count, frame in enumerate(FRAMES[:3], 1):
            process.stdin.write(frame.tobytes())
            while text.count(b"}") < count:
                text += process.stdout.read(4096) or pytest.fail("the program ended")
        process.send_signal(signal.SIGINT)
        assert [row["dy"] for row in json.loads(text + process.stdout.read())] == [0, 2, 4]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (",absent.png,,,,,,", "job/absent.png: cannot open"),
        (",large.png,,,,,,", "91x5 pixels, is larger than the frame, of 90x60"),
        (",parts/nut.png,200,0,,,,", "the window is off the frame"),
        (",parts/nut.png,,,3,3,,", "the file has 11x15 pixels"),
        (",deep.png,,,,,,", "it is u16, but the frames are u8"),
        (",,85,0,9,9,,", "must lie within the 90x60 pixels"),
        (",,5,5,9,,,", "needs a file, or all of"),
        (",,5.5,5,9,9,,", "x is '5.5', but must be a whole number"),
        (',,"1,250",5,9,9,,', "decimals or thousands"),
        (",,5,5,9,9,,80", "from -1 to 1"),
        (",,5,5,9,9,,high", "threshold is 'high'"),
        (",,5,5,9,9", "6 cells, but the table has 8 columns"),
    ],
)
@pytest.mark.usefixtures("match")
def test_a_bad_row_is_named(lumik, row, words):
    Image.fromarray(np.zeros((5, 91), "u1")).save("job/large.png")
    Image.fromarray(np.zeros((5, 5), "u2")).save("job/deep.png")
    Path("job/table.csv").write_text(TABLE + row)
    line = lumik.fails("match", "in.npy", "--templates", "job/table.csv", "-o", "out.csv")
    assert line.startswith("lumik: job/table.csv: line 6: ")
    assert words in line


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("", 2, "needs --templates or --grid"),
        ("--grid 0", 2, "such as 32"),
        ("--grid 50", 1, "no template of the grid"),
        ("--grid 9 -o out.png", 2, "see --overlay"),
        ("--grid 9 --threshold 80", 2, "from -1 to 1"),
        ("--grid 9 --reference in.npy", 1, "2 planes"),
        ("--templates in.npy", 1, "found no header"),
        ("--templates job/table.csv -o job/table.csv", 1, "would replace the input"),
        ("--templates job/table.csv --overlay job/parts/nut.png", 1, "would replace the input"),
    ],
)
def test_refusals(lumik, match, flags, status, words):
    match(TABLE)
    assert words in lumik.fails("match", "in.npy", *flags.split(), status=status)
