"""Threads, forks, signals, and what importing lumik does to a process."""

import importlib.metadata
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

import lumik
from reference import (
    assert_same,
    random_image,
    random_kernel,
)


def run_script(body):
    """In a process of its own, where a hang or a crash is only a failed test."""
    script = "import os, signal, sys, threading\nimport numpy as np\nimport lumik\n"
    script += "image = np.random.default_rng(0).random((1024, 1024), np.float32)\n"
    subprocess.run([sys.executable, "-c", script + textwrap.dedent(body)], check=True, timeout=120)


def test_version_and_devices():
    assert lumik.__version__ == importlib.metadata.version("lumik")
    cpu, *gpus = lumik.devices()
    assert cpu.kind == "cpu"
    assert cpu.isa in ("baseline", "avx2", "avx512", "neon")
    assert cpu.threads >= 1
    for index, gpu in enumerate(gpus):
        assert (gpu.kind, gpu.index) == ("cuda", index)
        assert gpu.name
        assert gpu.memory > 0


def test_other_array_libraries_are_not_imported():
    run_script("""
        lumik.correlate(image, [[1, 2]])
        assert not {"cupy", "torch"} & set(sys.modules)
    """)


def test_only_the_module_entry_is_exported():
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", lumik._core.__file__]
    assert subprocess.check_output(command, text=True).split() == ["PyInit__core"]


@pytest.mark.parametrize(
    ("operation", "argument"),
    [
        ("gaussian", 2),
        ("correlate", random_kernel((5, 5))),
        ("mean", lumik.disk(4)),
        ("opening", lumik.disk(4)),
    ],
)
def test_the_same_bytes_for_any_thread_count(operation, argument):
    image, function = random_image((1100, 900), "float32"), getattr(lumik, operation)
    alone = function(image, argument, threads=1)
    for threads in None, 2, 5:
        assert_same(function(image, argument, threads=threads), alone)


def test_python_threads_work_at_once(backend):
    images = [random_image((200, 300), "uint16", seed) for seed in range(12)]

    def work(image):
        return backend.run("opening", image, lumik.disk(5))

    with ThreadPoolExecutor(4) as pool:
        for image, result in zip(images, pool.map(work, images), strict=True):
            assert_same(result, work(image))


def test_a_forked_child_repeats_a_threaded_call():
    run_script("""
        from concurrent.futures import ThreadPoolExecutor

        def blur():
            return lumik.gaussian(image, 4, threads=4)

        pool = ThreadPoolExecutor(1)  # its context is alive at the fork, but has no thread after it
        expected = pool.submit(blur).result()
        blur()
        child = os.fork()
        if child == 0:
            signal.alarm(60)
            os._exit(not np.array_equal(blur(), expected))
        assert os.waitpid(child, 0)[1] == 0
        assert np.array_equal(blur(), expected)
    """)


def test_ctrl_c_stops_a_long_call():
    run_script("""
        def interrupt(*_):
            # The handler runs inside the long call, and may use lumik all the same.
            assert lumik.dilate(np.uint8([1, 2]), [1, 1, 1]).tolist() == [2, 2]
            raise KeyboardInterrupt

        # Minutes of work, in little memory as long as `out` stays untouched.
        stack = np.broadcast_to(image[:256, :256], (4000, 256, 256))
        out = np.zeros(stack.shape, np.uint8)
        kernel = image[:201, :201]
        signal.signal(signal.SIGINT, interrupt)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            lumik.correlate(stack, kernel, out=out)
        except KeyboardInterrupt:
            assert not out[-1].all() or not out[len(out) // 2 - 1].all()
        else:
            sys.exit("not interrupted")
        assert lumik.correlate(np.uint8([1, 2]), [2]).tolist() == [2, 4]
    """)


def test_exit_while_a_daemon_thread_works():
    run_script("""
        started = threading.Event()

        def work():
            while True:
                lumik.correlate(image, image[:31, :31])
                started.set()

        threading.Thread(target=work, daemon=True).start()
        started.wait()
    """)
