"""`lumik demodulate` on raw bytes, as a camera sends them."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile

from cycles import SHAPE, assert_images, fourier, random_frames

FRAMES = random_frames(12)
CYCLE_BYTES = FRAMES[:4].nbytes
RAW = "--raw", "20x9:u16", "--phases", 4


def start(lumik, *flags, **options):
    """Returns the process once it has written the header."""
    call = lumik.command("demodulate", "-", "--averages", "-", *flags)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = subprocess.Popen(call, bufsize=0, **pipes, **options)
    assert process.stdout.readline().startswith(b"cycle,mean,amplitude,phase,")
    return process


def feed(process, cycles):
    """Each row must come before the next cycle is sent."""
    for cycle in range(cycles):
        data = FRAMES[4 * cycle : 4 * cycle + 4].tobytes()
        process.stdin.write(data[:7])
        process.stdin.write(data[7:])
        assert process.stdout.readline().startswith(b"%d," % cycle)


def test_raw_files_are_one_stream(lumik):
    FRAMES[:5].tofile("a.raw")
    Path("b.raw").write_bytes(FRAMES[5:].tobytes() + b"end")
    images, notices = lumik.demodulate("a.raw", "b.raw", *RAW)
    assert_images(images, *fourier(FRAMES, 4))
    assert "after 3 cycles of 4 frames; 0 frames and 3 bytes left over" in notices
    assert "not whole frames" in lumik.fails("demodulate", "b.raw", "a.raw", *RAW, "-o", "x.npy")


def test_a_pipe_that_ends_inside_a_cycle(lumik):
    with start(lumik, *RAW, "-o", "out.tif") as process:
        feed(process, 2)
        _, notices = process.communicate(FRAMES[8:].tobytes()[:-1])
    assert process.returncode == 0
    assert notices.endswith(b"ended after 2 cycles of 4 frames; 3 frames and 359 bytes left over\n")
    assert_images(tifffile.imread("out.tif"), *fourier(FRAMES[:8], 4))
    assert os.listdir() == ["out.tif"]


def test_a_pipe_without_a_whole_cycle(lumik):
    line = lumik.fails("demodulate", "-", *RAW, "-o", "out.tif", input="x" * 400)
    assert "a cycle needs 4 frames, but the input has 1 frame and 40 bytes" in line


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_the_finished_cycles(lumik, number):
    with start(lumik, *RAW, "-o", "out.npy", "--preview", "last.png") as process:
        feed(process, 3)
        process.send_signal(number)
        assert b"stopped after 3 cycles" in process.stderr.read()
    assert process.returncode == -number
    assert_images(np.load("out.npy"), *fourier(FRAMES, 4))
    assert sorted(os.listdir()) == ["last.png", "out.npy"]


def test_a_reader_that_leaves_costs_no_images(lumik):
    with start(lumik, *RAW, "-o", "out.npy") as process:
        feed(process, 1)
        process.stdout.close()
        process.stdin.write(FRAMES[4:].tobytes())
        assert process.stderr.read() == b"lumik: standard output: cannot write: Broken pipe\n"
    assert process.returncode == 1
    assert_images(np.load("out.npy"), *fourier(FRAMES[:8], 4))


def test_a_full_disk_leaves_the_cycles_raw(lumik):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 * CYCLE_BYTES + 9,) * 2)

    with start(lumik, *RAW, "-o", "out.tif", preexec_fn=limit_file_size) as process:
        _, notices = process.communicate(FRAMES.tobytes())
    (kept,) = os.listdir()
    assert process.returncode == 1
    assert f"the 2 cycles so far are kept in {kept}" in notices.decode()
    images = np.fromfile(kept, "f4", 6 * FRAMES[0].size).reshape(2, 3, *SHAPE)
    assert_images(images, *fourier(FRAMES[:8], 4))


def test_memory_does_not_grow_with_the_stream(lumik):
    def peak_kilobytes():
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0])

    peaks = []
    with start(lumik, "--raw", "256x256:u8", "--phases", 4, "-o", "out.npy") as process:
        for _ in range(60):
            os.write(process.stdin.fileno(), bytes(4 << 16))
            process.stdout.readline()
            peaks.append(peak_kilobytes())
    assert np.load("out.npy", "r").shape == (60, 3, 256, 256)
    assert peaks[-1] - peaks[1] < 2000
