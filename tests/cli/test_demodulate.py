"""`lumik demodulate` on files."""

import io
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from cycles import SHAPE, assert_images, fourier, random_frames, read_rows, record


def test_a_stack_of_cycles_becomes_a_hyperstack_and_rows(lumik):
    frames = random_frames(12)
    metadata = {"axes": "TYX", "unit": "um", "finterval": 3}
    tifffile.imwrite("in.tif", frames, imagej=True, resolution=(4, 4), metadata=metadata)
    rows = lumik.succeeds("demodulate", "in.tif", "-o", "out.tif", "--phases", 4, "--averages", "-")
    with tifffile.TiffFile("out.tif") as out:
        assert out.series[0].axes == "TCYX"
        assert out.imagej_metadata["Labels"] == ["mean", "amplitude", "phase"] * 3
        assert out.imagej_metadata["unit"] == "um"
        assert "finterval" not in out.imagej_metadata
        assert out.pages[0].resolution == (4, 4)
        assert_images(out.asarray(), *fourier(frames, 4))
    mean, phasor = fourier(frames, 4)
    table = read_rows(io.StringIO(rows))
    assert_array_equal(table["cycle"], [0, 1, 2])
    assert_allclose(table["amplitude"], abs(phasor).mean((1, 2)), rtol=1e-6)
    assert_allclose(table["phase"], np.angle(phasor.mean((1, 2))), atol=1e-5)
    assert_allclose(table["g"], phasor.real.mean((1, 2)) / mean.mean((1, 2)), atol=1e-6)


def test_frames_left_over_are_reported(lumik):
    np.save("in.npy", frames := random_frames(7))
    images, notices = lumik.demodulate("in.npy", "--phases", 4)
    assert images.shape == (3, *SHAPE)
    assert_images(images[None], *fourier(frames[:4], 4))
    assert notices == "lumik: in.npy: ended after 1 cycle of 4 frames; 3 frames left over\n"


def test_numbered_files_are_put_in_order(lumik):
    frames = random_frames(12)
    names = [f"run2_{number}.png" for number in range(5, 17)]
    for name, frame in zip(names, frames, strict=True):
        Image.fromarray(frame).save(name)
    flags = "--phases", 12, "--harmonic", 2
    images, notices = lumik.demodulate(*sorted(names), *flags)
    assert_images(images[None], *fourier(frames, 12, 2))
    assert "number order, from run2_5.png to run2_16.png" in notices
    for order, more in (np.argsort(names), ["--keep-order"]), (np.arange(12)[::-1], []):
        images, notices = lumik.demodulate(*np.array(names)[order], *flags, *more)
        assert_images(images[None], *fourier(frames[order], 12, 2))
        assert notices == ""


def test_colour_is_read_as_brightness(lumik):
    colours = random_frames(12).reshape(4, *SHAPE, 3)
    tifffile.imwrite("in.tif", colours, photometric="rgb")
    images, notices = lumik.demodulate("in.tif", "--outputs", "mean")
    assert_allclose(images[0], (colours @ [0.299, 0.587, 0.114]).mean(0), rtol=1e-6)
    assert "colour is read as its brightness" in notices


def test_cycles_follow_the_fastest_of_several_axes(lumik):
    np.save("in.npy", (frames := random_frames(12)).reshape(4, 3, *SHAPE))
    assert_images(lumik.demodulate("in.npy")[0], *fourier(frames, 3))
    assert "the fastest has 3" in lumik.fails("demodulate", "in.npy", "-o", "x.npy", "--phases", 4)


def test_steps_sign_offset_and_convention(lumik):
    np.save("in.npy", record(np.radians([0, 70, 200, 250]), 30 + 40j))
    flags = "--steps", "0,70,200,250deg", "--phase-sign", "-1", "--phase-offset", "90deg"
    assert_images(lumik.demodulate("in.npy", *flags)[0][None], 100, 40 + 30j)
    np.save("in.npy", record(np.radians([0, 90, 180, 270]), 30 + 40j))
    assert_images(lumik.demodulate("in.npy", "--convention", "four-bucket")[0][None], 100, 80 - 60j)


def test_dark_mask_and_validity(lumik):
    np.save("in.npy", frames := random_frames(4))
    np.save("dark.npy", dark := random_frames(5)[4] // 100)
    Image.fromarray(mask := frames[0] % 2 == 0).save("mask.png")
    flags = "--mask", "mask.png", "--saturation", 4000, "--min-amplitude", 500.1
    (mean,), (phasor,) = fourier(frames, 4)
    valid = mask & (frames.max(0) < 4000) & (abs(phasor) >= 500.1)
    for given, level in ("dark.npy", dark), (12.5, 12.5):
        outputs = "--outputs", "valid,mean", "--averages", "rows.csv"
        images, _ = lumik.demodulate("in.npy", "--dark", given, *flags, *outputs)
        assert_array_equal(images, [valid, mean - level])
        row = read_rows("rows.csv")[0]
        assert row["mean"] == pytest.approx((mean - level)[valid].mean())
        assert row["valid"] + row["saturated"] + row["weak"] == mask.sum()


@pytest.mark.parametrize("calibration", ["global", "pixel"])
def test_lifetime_against_a_reference(lumik, calibration):
    delays = np.linspace(-3, 3, SHAPE[1]) if calibration == "pixel" else 2
    for name, lifetime, cycles in ("reference.npy", 4e-9, 3), ("in.npy", 2.5e-9, 1):
        phasor = 60 * np.exp(1j * delays) / (1 - 2j * np.pi * 4e7 * lifetime)
        np.save(name, record(np.arange(5 * cycles) * 2 * np.pi / 5, phasor))
    reference = "--reference", "reference.npy", "--reference-lifetime", "4ns"
    flags = "--frequency", "40MHz", "--outputs", "lifetime,modulation-lifetime"
    images, _ = lumik.demodulate("in.npy", *reference, "--calibrate", calibration, *flags)
    assert_allclose(images, 2.5e-9, rtol=1e-5)


def test_distance_against_a_measured_phase(lumik):
    np.save("in.npy", record(np.radians([0, 90, 180, 270]), 50j, mean=0).round().astype("i2"))
    call = "demodulate", "in.npy", "--frequency", "37.5MHz", "--averages", "-"
    assert read_rows(io.StringIO(lumik.succeeds(*call)))["distance"] == pytest.approx(0.999308)
    rows = lumik.succeeds(*call, "--reference-phase", "90deg", "--reference-distance", "50cm")
    assert read_rows(io.StringIO(rows))["distance"] == pytest.approx(0.5)


def test_the_colours_of_phase_close_their_circle(lumik):
    phases = np.linspace(-3.14, 3.14, SHAPE[1])
    np.save("in.npy", record(np.radians([0, 120, 240]), 50 * np.exp(1j * phases)))
    result = lumik.run("demodulate", "in.npy", "-o", "all.png")
    assert "phase from -3.142 to 3.142" in result.stderr
    lumik.demodulate("in.npy", "--outputs", "phase", "--preview", "phase.png")
    colours = np.asarray(Image.open("phase.png"))
    assert_array_equal(np.asarray(Image.open("all.png"))[:, -SHAPE[1] :], colours)
    assert_array_equal(colours[0, 0], colours[0, -1])
    assert len(np.unique(colours[0], axis=0)) == SHAPE[1] - 1


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("in.npy --phases 2", 2, "from 3 to 65536"),
        ("in.npy --phases 9", 1, "a cycle needs 9 frames, but the input has 4"),
        ("in.npy --harmonic 2", 2, "below half of the 4 frames"),
        ("in.npy --steps 0,90,180,270", 2, "90, which looks like degrees"),
        ("in.npy --steps 0,1,,3", 2, "must be angles"),
        ("in.npy --phases 4 --steps 0,1,2", 2, "3 angles, but there are 4 frames"),
        ("in.npy --outputs phase,colour", 2, "some of mean, amplitude"),
        ("in.npy --outputs distance", 2, "needs the frequency"),
        ("in.npy --frequency 20mhz", 2, "Hz, kHz, MHz or GHz"),
        ("in.npy --calibrate pixel", 2, "needs --reference"),
        ("in.npy --preview p.tif", 2, "ends in .png"),
        ("in.npy --preview gone/p.png", 1, "cannot create"),
        ("in.npy --dark in.npy", 1, "4 planes, but a map must be one"),
        ("in.npy --mask small.npy", 1, "3x2 pixels, but a frame has"),
        ("in.npy --phases 3 --reference in.npy", 1, "not whole cycles of 3"),
        ("in.npy small.npy", 1, "small.npy: it has 3x2 pixels"),
        ("in.npy gone.npy", 1, "gone.npy: cannot open"),
        ("rows.csv --phases 3", 1, "replace the input"),
        ("in.npy --raw 4x4:u16", 2, "--raw needs --phases"),
        ("in.npy --raw 4x4:u12 --phases 4", 2, "such as 256x256:u16"),
        ("in.npy --raw 2000000x2000000:u8 --phases 4", 1, "too large"),
        ("", 2, "needs frames"),
    ],
)
def test_refusals_leave_the_outputs_alone(lumik, flags, status, words):
    np.save("in.npy", random_frames(4))
    np.save("small.npy", np.zeros((2, 3), "u2"))
    Path("rows.csv").write_text("precious")
    call = "demodulate", *flags.split(), "-o", "out.tif", "--averages", "rows.csv"
    assert words in lumik.fails(*call, status=status)
    assert Path("rows.csv").read_text() == "precious"


def test_rows_never_replace_an_input(lumik):
    random_frames(4).tofile("in.raw")
    call = "demodulate", "--raw", "20x9:u16", "--phases", 4, "--averages", "in.raw"
    assert "would replace the input" in lumik.fails(*call, "in.raw")
    with open("in.raw") as redirected:
        assert "would replace the input" in lumik.fails(*call, "-", stdin=redirected)
