"""The ways in which a table is written as text or as an array."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from points import assert_same_image, draw

POINTS = np.array([[10.5, 4, 2, 1.5], [3, 7.25, -1, 1.1], [12, 9, 30, 0.6]])
EXPECTED = draw(*POINTS.T[[0, 1, 3]], (10, 13), POINTS[:, 2], model="peak")
ROWS = "10.5,4,2,1.5\n3,7.25,-1,1.1\n12,9,30,0.6\n"
HEADER = "x,y,intensity,sigma\n"
TABLE = HEADER + ROWS


def with_decimal_commas(text, separator):
    return text.replace(",", separator).replace(".", ",")


SPELLINGS = {
    "header": TABLE,
    "no header": ROWS,
    "tabs": TABLE.replace(",", "\t"),
    "semicolons": TABLE.replace(",", ";"),
    "spaces": "  " + TABLE.replace(",", "   ").replace("\n", " \n  "),
    "spaces and tabs": ROWS.replace(",", " \t", 2).replace(",", " "),
    "commas and spaces": TABLE.replace(",", ", "),
    "semicolons, decimal commas": with_decimal_commas(ROWS, ";"),
    "tabs, decimal commas": with_decimal_commas(TABLE, "\t"),
    "spaces, decimal commas": with_decimal_commas(ROWS, " "),
    "CR LF": TABLE.replace("\n", "\r\n"),
    "CR, and none at the end": TABLE.replace("\n", "\r")[:-1],
    "byte order mark": "\ufeff" + TABLE,
    "byte order mark, no header": "\ufeff" + ROWS,
    "capitals": TABLE.upper(),
    "titles": "Cell 3, left half\nExposure,20\n\n" + TABLE,
    "title, no header": '"Cell 3, left half"\n' + ROWS,
    "title, spaces": "My points\n" + ROWS.replace(",", " "),
    "comments": "# 1,2,3,4\n" + TABLE.replace("\n", "\n\n% 5,6\n#Note\n,,,\n"),
    "numpy": "# sigma intensity y x\n1.5 2 4 1.05e+01\n1.1 -1 7.25 +3\n.6 30 9 12.\n",
    "quotes": '"' + TABLE.replace(",", '","').replace("\n", '"\n"')[:-1],
    "header in one cell": '"y,""x"",""I"",""sigma"""\n4,10.5,2,1.5\n7.25,3,-1,1.1\n9,12,30,.6\n',
    "padded rows": TABLE.replace("\n", ",,\n"),
    "text cells": "note," + HEADER + '"a, ""b""",{}\n5" disk,{}\n,{}\n'.format(*ROWS.split()),
    "units row": HEADER + "px,px,-,px\n" + ROWS,
    "units apart": "x [px] y [px] intensity sigma [px]\n" + ROWS.replace(",", " "),
    "unknown names": "a,b,c,d\n" + ROWS,
    "joined files": HEADER + ROWS.replace("\n", "\n" + HEADER, 1),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings(lumik, text):
    Path("t.txt").write_bytes(text.encode())
    image, notices = lumik.render("t.txt")
    assert_same_image(image, EXPECTED)
    assert "drew 3 of 3 rows\n" in notices


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x,y\r\n1,2\r\n\r\n3,4z\r\n", "line 4, column 2 (y): '4z' is not a number"),
        (b"1,two,3\n4,5,6\n7,8,9\n", "line 1, column 2: 'two'"),
        (b"x,y\n#DIV/0!,2\n3,4\n", "line 2, column 1 (x): '#DIV/0!'"),
        (b"x;y\n1,5;2,5\n1.234;3\n", "'1.234' is not a number with a decimal comma"),
        (b'x,y\n"1,234.5",2\n', "line 2, column 1 (x): '1,234.5'"),
        (b"x\ty\n1,234\t12\n", "line 2: the comma in '1,234' may mark decimals or thousands"),
        (b"x,y,i\n1,2,3\n4,5", "line 3 has 2 cells, but the table has 3 columns"),
        (b"x,y\n1,2\n1,234,5\n6,7\n", "line 3 has 3 cells"),
        (b"id,x,y\n1,2,3\n2,4,5\nMean,3,4\n", "line 4 sums up"),
        (b"x,y\n1,2\n\0\0\0\0,\0\n", "line 3, column 1 (x): '????'"),
        (b"1,2\n3," + b"4" * 300_000 + b"\n5,6\n", "line 2 is longer than 64 KiB"),
        (b"1," * 2000 + b"1\n", "2001 columns, and the limit is 1024"),
        (b"1,2,3,4,5\n", "give --x and --y; t.csv has 5 columns"),
        (b"x [nm],x [px],y\n1,2,3\n", "several columns could be x"),
        (b"x,y\n", "no row of numbers"),
        (b"", "empty"),
        (TABLE.encode("utf-16"), "UTF-16"),
        (b"MATLAB 7.3 MAT-file, Platform", "MATLAB files are not read"),
        (b"PK\3\4", "save the table as CSV"),
        (b"\x89PNG\r\n", "an image, not a table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_table(lumik, content, message):
    Path("t.csv").write_bytes(content)
    assert message in lumik.fails("render", "t.csv", "-o", "out.tif")


def test_decimal_flag_settles_a_doubt(lumik):
    Path("t.txt").write_text("1,750\t2,125\n")
    image, _ = lumik.render("t.txt", "--decimal", "comma")
    assert_same_image(image, draw([1.75], [2.125], 1, (3, 3), model="peak"))


def test_rows_with_missing_values_are_skipped_and_counted(lumik):
    Path("t.csv").write_text(
        HEADER + "NA,NA,NA,NA\n,1,1,1\n1,nan,1,1\n1,1,inf,1\n1,1,1,-1\n" + ROWS
    )
    image, notices = lumik.render("t.csv")
    assert_same_image(image, EXPECTED)
    assert "drew 3 of 8 rows; 5 skipped" in notices


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_no_line_is_lost_or_split_between_blocks(lumik, end):
    """Lines of 7 bytes put the ends of successive blocks at every place in a line."""
    count = 200_000
    x, y = np.arange(count) % 90 + 10, np.arange(count) % 7
    width = 4 - len(end)
    text = "".join(f"{a},{b:{width}}{end}" for a, b in zip(x, y, strict=True))
    Path("t.csv").write_bytes(text.encode())
    expected = np.zeros((7, 100))
    np.add.at(expected, (y, x), 1)
    for threads in 1, 3:
        image, _ = lumik.render("t.csv", "--model", "histogram", "--threads", threads)
        assert_array_equal(image, expected)
    Path("t.csv").write_bytes(f"{text}1,one{end}{text}2,two".encode())
    assert f"line {count + 1}, column 2: 'one'" in lumik.fails("render", "t.csv", "-o", "out.tif")


def test_long_lines_across_blocks(lumik):
    Path("t.csv").write_text("note,x,y\n" + "".join(f"{'a' * 50_000},{x},0\n" for x in range(12)))
    assert_array_equal(lumik.render("t.csv", "--model", "histogram")[0], np.ones((1, 12)))


@pytest.mark.parametrize("dtype", ["f8", "f4", ">f8", "i2", "u8"])
@pytest.mark.parametrize("order", "CF")
def test_arrays(lumik, dtype, order):
    points = np.random.default_rng(1).integers(0, 9, (70_000, 3))
    np.save("t.npy", points.astype(dtype, order=order))
    expected = np.zeros((9, 9))
    np.add.at(expected, (points[:, 1], points[:, 0]), points[:, 2])
    assert_array_equal(lumik.render("t.npy", "--model", "histogram")[0], expected)


@pytest.mark.parametrize("align", [False, True])
def test_structured_array(lumik, align):
    fields = [("shape", "U3"), ("Y", ">f4"), ("intensity", "i1"), ("x", "f8"), ("sigma", "f8")]
    table = np.zeros(3, np.dtype(fields, align=align))
    table["x"], table["Y"], table["intensity"], table["sigma"] = POINTS.T
    np.save("t.npy", table)
    assert_same_image(lumik.render("t.npy")[0], EXPECTED)
    line = lumik.fails("render", "t.npy", "-o", "o.tif", "--intensity", "shape")
    assert "'shape' does not hold numbers" in line


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros(5), "shape (rows, columns)"),
        (np.zeros((3, 5000)), "shape (rows, columns)"),
        (np.zeros((5, 2), complex), "real floats"),
        (np.zeros((0, 2)), "no rows"),
        (np.zeros(2, [("x", "f4", 2)]), "plain numbers"),
    ],
)
def test_bad_array(lumik, array, message):
    np.save("t.npy", array)
    assert message in lumik.fails("render", "t.npy", "-o", "out.tif")


def test_array_cut_short(lumik):
    np.save("t.npy", POINTS)
    Path("t.npy").write_bytes(Path("t.npy").read_bytes()[:-1])
    assert "cut short" in lumik.fails("render", "t.npy", "-o", "out.tif")
