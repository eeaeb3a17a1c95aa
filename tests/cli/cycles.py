"""Phase-stepped frames, and what they should come to."""

import numpy as np
from numpy.testing import assert_allclose

SHAPE = (9, 20)


def random_frames(count):
    return np.random.default_rng(11).integers(0, 4096, (count, *SHAPE)).astype("u2")


def record(angles, phasor, mean=100):
    return mean + (np.broadcast_to(phasor, SHAPE) * np.exp(-1j * angles)[:, None, None]).real


def fourier(frames, phases, harmonic=1):
    """The mean and phasor of each cycle."""
    spectrum = np.fft.ifft(frames.reshape(-1, phases, *SHAPE).astype("f8"), axis=1)
    return spectrum[:, 0].real, 2 * spectrum[:, harmonic]


def assert_images(images, mean, phasor):
    assert_allclose(images[:, 0], mean, rtol=1e-6)
    assert_allclose(images[:, 1] * np.exp(1j * images[:, 2].astype("f8")), phasor, rtol=2e-6)


def read_rows(file):
    return np.genfromtxt(file, delimiter=",", names=True, ndmin=1)
