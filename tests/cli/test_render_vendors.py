"""Which columns are drawn, and in what units."""

from pathlib import Path

import h5py
import numpy as np
import pytest
import tifffile

from points import (
    FRAME,
    PHOTONS,
    PRECISION,
    PRECISION_Y,
    THUNDERSTORM,
    WIDTH,
    X,
    Y,
    Z,
    assert_same_image,
    draw,
    draw_localisations,
    write_table,
)

SAMPLES = Path(__file__).resolve().parents[3] / "shared/data/points"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason=f"{SAMPLES} is absent")

EXPECTED = draw_localisations(X, Y, PRECISION)
VENDORS = {
    "ThunderSTORM": THUNDERSTORM,
    "N-STORM": {
        "Channel Name": ["Alexa 647"] * len(X),
        "X": X + 50,
        "Y": Y - 50,
        "Xc": X,
        "Yc": Y,
        "Width": WIDTH,
        "Frame": FRAME,
        "Photons": PHOTONS,
        "Lateral Localization Accuracy": PRECISION,
    },
    "Elyra": {
        "First Frame": FRAME,
        "Position X [nm]": X,
        "Position Y [nm]": Y,
        "Precision [nm]": PRECISION,
        "Number Photons": PHOTONS,
        "PSF half width [nm]": WIDTH,
    },
    "ONI": {
        "Frame": FRAME,
        "X (pix)": X / 117,
        "Y (pix)": Y / 117,
        "X (nm)": X,
        "Y (nm)": Y,
        "X precision (nm)": PRECISION,
        "Y precision (nm)": PRECISION,
        "Photons": PHOTONS,
    },
}


@pytest.mark.parametrize("vendor", VENDORS)
def test_vendors_are_drawn_and_filtered_alike(lumik, vendor):
    table = write_table(VENDORS[vendor], separator="\t")
    image, notices = lumik.render(table)
    assert_same_image(image, EXPECTED)
    assert f"{vendor} table in nm" in notices

    conditions = ["frame<=15", "precision < 25", "photons>500"]
    image, notices = lumik.render(table, *(f"--where={text}" for text in conditions))
    kept = (FRAME <= 15) & (PRECISION < 25) & (PHOTONS > 500)
    assert_same_image(image, draw_localisations(X[kept], Y[kept], PRECISION[kept]))
    assert f"drew {kept.sum()} of 60 rows; {(~kept).sum()} left out by --where" in notices


def test_says_what_it_took(lumik):
    assert lumik.render(write_table(THUNDERSTORM))[1].splitlines() == [
        "lumik: t.csv: ThunderSTORM table in nm: x 'x [nm]', y 'y [nm]', "
        "sigma 'uncertainty_xy [nm]', intensity 1 (see --intensity); model flux",
        f"lumik: out.npy: {EXPECTED.shape[1]}x{EXPECTED.shape[0]} pixels of 20 nm, "
        "the first centred on 10,10",
        "lumik: drew 60 of 60 rows",
    ]


def test_rapidstorm(lumik):
    names = ["Position-0-0", "Position-0-0-uncertainty", "Position-1-0", "Position-1-0-uncertainty"]
    fields = "".join(f'<field identifier="{name}" unit="nanometer" />' for name in names)
    columns = np.c_[X, PRECISION, Y, PRECISION_Y]
    np.savetxt("t.txt", columns, header=f"<localizations>{fields}</localizations>")
    expected = draw_localisations(X, Y, PRECISION, sigma_y=PRECISION_Y)
    assert_same_image(lumik.render("t.txt")[0], expected)


def test_elyra_footer(lumik):
    table = Path(write_table(VENDORS["Elyra"], separator="\t"))
    table.write_bytes(table.read_bytes() + b"\0\r\r\nVoxelSizeX : 0.097 \xb5m\r\r\n")
    image, notices = lumik.render(table)
    assert_same_image(image, EXPECTED)
    assert "line 62, where a footer starts" in notices


def test_the_spot_width_never_stands_in_for_the_precision(lumik):
    table = write_table({k: v for k, v in THUNDERSTORM.items() if "uncertainty" not in k})
    image, notices = lumik.render(table)
    assert_same_image(image, draw_localisations(X, Y, 20))
    assert "sigma 20 (a pixel; see --sigma)" in notices


@pytest.mark.parametrize("unit", ["um", "µm"])
def test_columns_in_different_units(lumik, unit):
    table = write_table({f"x [{unit}]": X / 1000, "y [nm]": Y, "uncertainty [nm]": PRECISION})
    for flags in [], ["--pixel", 0.02], ["--pixel", "20nm"]:
        assert_same_image(lumik.render(table, *flags)[0], EXPECTED)


def test_pixels_and_nanometres_need_the_camera_pixel(lumik):
    table = write_table({"x [px]": X / 160, "y [px]": Y / 160, "uncertainty [nm]": PRECISION})
    line = lumik.fails("render", table, "-o", "out.tif", status=2)
    assert "'uncertainty [nm]' is in nm, but x is in px: give --camera-pixel" in line
    assert_same_image(lumik.render(table, "--camera-pixel", 160, "--pixel", "20nm")[0], EXPECTED)


def test_unit_flag(lumik):
    table = write_table({"x": X / 1000, "y": Y / 1000, "uncertainty [nm]": PRECISION})
    assert "give --unit" in lumik.fails("render", table, "-o", "out.tif", status=2)
    assert_same_image(lumik.render(table, "--unit", "um")[0], EXPECTED)


def test_flags_choose_columns_by_name_or_number(lumik):
    table = write_table(THUNDERSTORM)
    flags = ["--x", "Y", "--y", 2, "--intensity", "photons", "--sigma-y-column", "sigma [nm]"]
    expected = draw_localisations(Y, X, PRECISION, weights=PHOTONS, sigma_y=WIDTH)
    assert_same_image(lumik.render(table, *flags)[0], expected)
    for name in "sigma [px]", 8:
        line = lumik.fails("render", table, "-o", "out.tif", "--x", name, status=2)
        assert f"no column '{name}'; t.csv has 7 columns: 'frame', 'x [nm]'" in line


def test_a_column_taken_for_z_is_no_intensity(lumik):
    np.savetxt("t.txt", [[1, 2, 7.5]])
    image, _ = lumik.render("t.txt", "--z", 3, "--z-step", 1)
    assert_same_image(image, draw([1], [2], 1, (3, 2), model="peak")[None])


def write_picasso(lumik, **options):
    columns = [FRAME, X / 160, Y / 160, Z, WIDTH / 160, PRECISION / 160, PRECISION_Y / 160]
    with h5py.File("locs.hdf5", "w") as file:
        locs = np.rec.fromarrays(columns, names="frame,x,y,z,sx,lpx,lpy")
        file.create_dataset("locs", data=np.tile(locs, 300), **options)
    if "no HDF5 support" in lumik.run("render", "locs.hdf5", "-o", "out.npy").stderr:
        pytest.skip("this build has no HDF5 support")


@pytest.mark.parametrize("options", [{}, {"compression": "gzip"}])
def test_picasso(lumik, options):
    write_picasso(lumik, **options)
    expected = 300 * draw_localisations(X, Y, PRECISION, sigma_y=PRECISION_Y)
    image, notices = lumik.render("locs.hdf5", "--pixel", 0.125)
    assert_same_image(image, expected)
    assert "no Pixelsize" in notices

    Path("locs.yaml").write_text("Camera.Pixelsize: 1\nPixelsize: 160\n---\nBox size: 7\n")
    lumik.render("locs.hdf5", "--pixel", "20nm", "--z-step", "250nm", output="out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert file.pages[0].get_resolution() == pytest.approx((1 / 20, 1 / 20))
        assert (file.imagej_metadata["unit"], file.imagej_metadata["spacing"]) == ("nm", 250)
        assert file.asarray().shape[0] == 2
        assert_same_image(file.asarray().sum(axis=0), expected)


def test_bad_hdf5(lumik):
    write_picasso(lumik)
    Path("cut.hdf5").write_bytes(Path("locs.hdf5").read_bytes()[:5000])
    assert "cut short" in lumik.fails("render", "cut.hdf5", "-o", "out.tif")
    for name, message in ("image", "no dataset /locs"), ("locs", "list of records"):
        with h5py.File("other.hdf5", "w") as file:
            file[name] = np.zeros((3, 3))
        assert message in lumik.fails("render", "other.hdf5", "-o", "out.tif")


@needs_samples
@pytest.mark.parametrize(
    ("name", "pixel", "shape", "total", "highest", "place"),
    [
        ("thunderstorm_lacy.csv", 20, (1484, 1948), 17360.1349, 18.171193, (1100, 1027)),
        ("nstorm_two_channel.txt", 20, (1448, 1909), 5879.6479, 7.415073, (1029, 1367)),
        ("rapidstorm.txt", 20, (580, 506), 18023.8594, 30.631472, (409, 399)),
        ("picasso_locs.hdf5", 0.0625, (375, 411), 2395.1297, 30.699737, (129, 175)),
    ],
)
def test_reference_renderings(lumik, name, pixel, shape, total, highest, place):
    if name.endswith(".hdf5"):
        write_picasso(lumik)
    lumik.render(SAMPLES / name, "--pixel", pixel, output="out.tif")
    image = tifffile.imread("out.tif")
    assert (image.shape, np.unravel_index(image.argmax(), shape)) == (shape, place)
    assert (image.sum(dtype="f8"), image.max()) == pytest.approx((total, highest), rel=3e-5)


@needs_samples
@pytest.mark.parametrize(
    ("name", "rows", "sum_of_x", "sum_of_y"),
    [
        ("thunderstorm_requoted_header.csv", 19, 187151.3713, 338997.5689),
        ("nstorm_cr_only.txt", 6, 138490.9, 144935.3),
        ("elyra.txt", 15, 276356.2, 244365.1),
        ("nanoimager.csv", 14, 382216.957, 569374.5176),
    ],
)
def test_small_samples(lumik, name, rows, sum_of_x, sum_of_y):
    """A Gaussian two pixels wide keeps its point's position as its centre of mass."""
    image, _ = lumik.render(SAMPLES / name, "--pixel", 100, "--sigma", 200, "--size", 800)
    centres = 50 + 100 * np.arange(800)
    moments = image.sum(dtype="f8"), image.sum(0) @ centres, image.sum(1) @ centres
    assert moments == pytest.approx((rows, sum_of_x, sum_of_y), rel=2e-4)
