"""lumik iterate, eikonal, reconstruct, fill-holes, h-maxima and h-minima."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from scipy import ndimage
from skimage.morphology import reconstruction

GROW = "min(m, max(u, u[-1,0], u[1,0], u[0,-1], u[0,1]))"


def ending(output):
    header, row = output.splitlines()
    assert header == "iterations,residual,converged"
    return tuple(map(float, row.split(",")))


def test_a_rule_reads_fields_and_constants(lumik):
    np.save("seeds.npy", np.array([[[9, 0, 0, 0]], [[0, 0, 0, 9]]], "u1"))
    np.save("mask.npy", np.array([[9, 5, 7, 9]], "u1"))
    rule = ["--rule", GROW + " + k", "--field", "m=mask.npy", "--set", "k=0"]
    assert ending(lumik.succeeds("iterate", "seeds.npy", "-o", "out.npy", *rule)) == (4, 0, 1)
    assert np.load("out.npy").tolist() == [[[9, 5, 5, 5]], [[5, 5, 7, 9]]]


def test_a_rule_from_a_windows_file_takes_a_stack_as_a_volume(lumik):
    np.save("in.npy", np.array([8, 0, 0], "u1").reshape(3, 1, 1))
    Path("rule.txt").write_bytes(
        "\ufeff# µm\r\nabove = u[-1,0,0];\r\nmax(u, above / 16)\r\n".encode()
    )
    lumik.succeeds("iterate", "in.npy", "-o", "out.npy", "--rule-file", "rule.txt", "--type", "f32")
    assert np.load("out.npy").ravel().tolist() == [8, 0.5, 1 / 32]


def test_meeting_the_cap_is_a_result(lumik):
    np.save("in.npy", np.zeros((2, 2), "f4"))
    result = lumik.run(
        "iterate", "in.npy", "-o", "out.npy", "--rule", "u + 2", "--max-iterations", 5
    )
    assert (result.returncode, ending(result.stdout)) == (0, (5, 2, 0))
    assert result.stderr == "lumik: not converged after 5 iterations\n"
    assert (np.load("out.npy") == 10).all()


def test_arrival_times_labels_and_a_path(lumik):
    np.save("speed.npy", np.full((3, 9), 2, "u2"))
    sources = ["--source", "0,1", "--source", "8,1", "--spacing", "4,1", "--labels", "labels.tif"]
    lumik.succeeds(
        "eikonal", "speed.npy", "-o", "t.tif", *sources, "--path-from", "6,1", "--path", "p.csv"
    )
    times = tifffile.imread("t.tif")
    assert (times.dtype, times[0, 0], times[1].tolist()) == ("f4", 0.5, [0, 2, 4, 6, 8, 6, 4, 2, 0])
    assert tifffile.imread("labels.tif")[1].tolist() == [1] * 5 + [2] * 4
    assert Path("p.csv").read_text().startswith("x,y\n6.000,1.000\n6.500,1.000\n")
    assert Path("p.csv").read_text().endswith("\n8.000,1.000\n")


@pytest.mark.parametrize(
    "table", ["x,y,z,delay\n0,0,0,0.5\n1,0,2,0\n", " ;Z;X;Y;Delay\r\n1;0;0;0;0,5\r\n2;2;1;0;0\r\n"]
)
def test_sources_from_a_table(lumik, table):
    np.save("speed.npy", np.ones((3, 1, 2)))
    Path("points.csv").write_text(table)
    lumik.succeeds("eikonal", "speed.npy", "-o", "t.npy", "--sources", "points.csv")
    times = np.load("t.npy")
    assert (times.dtype, times[0, 0, 0], times[2, 0].tolist()) == ("f8", 0.5, [1, 0])


def test_masks_starts_and_obstacles(lumik):
    for name, row in {
        "speed": [1] * 5,
        "mask": [0, 1, 0, 0, 0],
        "start": [0, 3, 0, 0, 0],
        "wall": [0, 0, 0, 1, 0],
    }.items():
        np.save(f"{name}.npy", np.array([row], "u1"))
    files = ["--mask", "mask.npy", "--start", "start.npy", "--obstacles", "wall.npy"]
    lumik.succeeds("eikonal", "speed.npy", "-o", "t.npy", *files, "--method", "fast-sweeping")
    assert np.load("t.npy").tolist() == [[4, 3, 4, np.inf, np.inf]]


def test_reconstruction_and_its_kin(lumik, noise):
    image = noise((2, 20, 30), "u1") // 2 + 20
    np.save("mask.npy", image)
    np.save("marker.npy", image + 20)
    raised = np.array([reconstruction(plane + 20, plane, "erosion") for plane in image], "u1")
    lumik.succeeds(
        "reconstruct", "marker.npy", "-o", "out.npy", "--mask", "mask.npy", "--method", "erosion"
    )
    np.testing.assert_array_equal(np.load("out.npy"), raised, strict=True)
    np.testing.assert_array_equal(lumik.apply("h-minima", image, "--height", 20), raised)
    lowered = lumik.apply("h-maxima", image, "--height", 20, "--volume")
    np.testing.assert_array_equal(lowered, reconstruction(image - 20, image))


def test_volumes_of_a_hyperstack_never_mix(lumik, noise):
    stack = (noise((2, 5, 3, 9, 8), "u1") > 60).astype("u1")
    tifffile.imwrite("in.tif", stack, imagej=True, metadata={"axes": "TZCYX"})
    lumik.succeeds("fill-holes", "in.tif", "-o", "out.tif", "--volume")
    filled = tifffile.imread("out.tif")
    for time, channel in np.ndindex(2, 3):
        right = ndimage.binary_fill_holes(stack[time, :, channel])
        np.testing.assert_array_equal(filled[time, :, channel], right)


def test_colours_are_solved_apart(lumik, noise):
    picture = (noise((12, 14, 3), "u1") > 90).astype("u1")
    tifffile.imwrite("in.tif", picture, photometric="rgb")
    lumik.succeeds("fill-holes", "in.tif", "-o", "out.npy")
    right = [ndimage.binary_fill_holes(picture[..., colour]) for colour in range(3)]
    np.testing.assert_array_equal(np.load("out.npy"), np.dstack(right))


@pytest.mark.parametrize(
    ("call", "status", "words"),
    [
        ("iterate in.npy -o o.npy", 2, "needs --rule"),
        ("iterate in.npy --rule u", 2, "-o FILE"),
        ("iterate in.npy -o o.npy --rule u+*2", 2, "column 3"),
        ("iterate in.npy -o o.npy --rule m --field m", 2, "NAME=FILE"),
        ("iterate in.npy -o o.npy --rule k --set k=one", 2, "no number"),
        ("iterate in.npy -o o.npy --rule u --tolerance -1", 2, "tolerance is -1"),
        ("iterate in.npy -o o.npy --rule m --field m=small.npy", 1, "it is 2x2x1"),
        ("iterate in.npy -o small.npy --rule m --field m=small.npy", 1, "replace the input"),
        (
            "iterate in.npy -o o.npy --rule u/u",
            1,
            "plane 2, as (y, x): the rule gave NaN at (1, 3)",
        ),
        ("eikonal in.npy -o o.npy", 2, "needs --source"),
        ("eikonal in.npy -o o.npy --source 1", 2, "X,Y or X,Y,Z"),
        ("eikonal in.npy -o o.npy --source 4,0", 1, "(0, 4) is outside"),
        ("eikonal in.npy -o o.npy --source 1,1 --volume", 2, "need X,Y,Z"),
        ("eikonal in.npy -o o.npy --source 1,1 --spacing 0", 2, "above 0"),
        ("eikonal in.npy -o o.npy --source 1,1 --labels o.npy", 2, "two outputs"),
        ("eikonal in.npy -o o.npy --source 1,1 --path p.csv --path-from 0,0", 2, "needs one plane"),
        ("eikonal in.npy -o o.png --source 1,1", 1, "PNG"),
        ("eikonal in.npy -o o.npy --sources nm.csv", 1, "must be in pixels"),
        ("eikonal in.npy -o o.npy --sources gap.csv", 1, "point 2 has no y"),
        ("reconstruct in.npy -o o.npy", 2, "needs --mask"),
        ("h-maxima in.npy -o o.npy", 2, "--height"),
    ],
)
def test_bad_calls_name_their_cause(lumik, call, status, words):
    image = np.ones((2, 3, 4), "f4")
    image[1, 1, 3] = 0
    np.save("in.npy", image)
    np.save("small.npy", image[0, :2, :2])
    Path("nm.csv").write_text("x [nm],y [nm]\n1,1\n")
    Path("gap.csv").write_text("x,y\n1,1\n2,\n")
    assert words in lumik.fails(*call.split(), status=status)
