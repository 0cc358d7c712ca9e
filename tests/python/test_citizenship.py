"""Threads, forks, signals and the cache of plans."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import amasia
import numpy as np
import pytest
from amasia import _native
from calls import CALLS, assert_agree, noise
from processes import run_script


def test_threads_may_call_at_once() -> None:
    def check(seed: int) -> None:
        for name, (function, dtype) in CALLS.items():
            frames = noise((2, 100, 130), dtype, seed)
            assert_agree(name, function(frames, threads=1), function(frames, variant="plain", threads=1))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(check, range(24)))


def test_other_threads_run_during_a_call() -> None:
    frames = noise((1000, 1000))
    out = np.zeros_like(frames)
    amasia.bilateral(frames, out=out, threads=1)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only a call can hand the GIL over
    try:
        go, has_run = threading.Event(), threading.Event()
        other = threading.Thread(target=lambda: go.wait() and has_run.set())
        other.start()
        go.set()
        assert any(amasia.bilateral(frames, out=out, threads=1) is out and has_run.is_set() for _ in range(100))
        other.join()
    finally:
        sys.setswitchinterval(usual)


def edges_of(seed: int) -> np.ndarray:
    return amasia.canny(noise((300, 400), seed=seed), threads=3)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_workers_forked_after_a_call_do_not_hang() -> None:
    expected = [edges_of(seed) for seed in range(4)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        np.testing.assert_array_equal(pool.map_async(edges_of, range(4)).get(timeout=120), expected)
    np.testing.assert_array_equal(edges_of(0), expected[0])


@pytest.mark.parametrize("early_import", ["import amasia", ""])
def test_a_worker_does_not_hang_on_another_librarys_threads(early_import: str) -> None:
    printed = run_script(f"""
        import ctypes, os, signal
        {early_import}
        openmp, libc = ctypes.CDLL("libgomp.so.1"), ctypes.CDLL(None)
        openmp.GOMP_parallel(libc.getpid, None, 3, 0)
        for generation in range(2):
            if os.fork() != 0:
                os._exit(os.waitstatus_to_exitcode(os.wait()[1]))
            signal.alarm(100)
            from calls import CALLS, assert_agree, noise
            for name, (function, dtype) in CALLS.items():
                frames = noise((100, 130), dtype)
                assert_agree(name, function(frames, threads=3), function(frames, variant="plain", threads=2))
            print(generation, flush=True)
        """)
    assert printed.split() == ["0", "1"]


def test_the_interpreter_exits_while_daemon_threads_are_in_calls() -> None:
    run_script("""
        import threading, time, amasia, numpy as np

        def for_ever(side, has_begun):
            frames = np.zeros((side, side), np.uint8)
            while True:
                amasia.bilateral(frames, threads=1)
                has_begun.set()

        class SlowToEnd:
            def __del__(self, sleep=time.sleep):
                sleep(0.5)

        last = SlowToEnd()
        for side in (8, 300, 1000):
            has_begun = threading.Event()
            threading.Thread(target=for_ever, args=(side, has_begun), daemon=True).start()
            has_begun.wait()
        """)


def test_a_small_stack_is_enough() -> None:
    printed = run_script("""
        import threading, amasia
        from calls import CALLS, noise

        def call_all():
            for function, dtype in CALLS.values():
                for shape in [(300, 400), (3, 40, 9)]:
                    function(noise(shape, dtype)), function(noise(shape, dtype), variant="plain")
            for aperture in (3, 7):
                amasia.median(noise((40, 9)), aperture), amasia.canny(noise((300, 400)), aperture=aperture)
            for factor in (1, 4, 5, 32):
                for dtype in ("uint8", "float32"):
                    amasia.downsample(noise((300, 400), dtype), factor, 32)
            print("done")

        threading.stack_size(128 << 10)
        threading.Thread(target=call_all).start()
        """)
    assert printed == "done"


class Stop(Exception):
    pass


def stop(*_: object) -> None:
    raise Stop


# Each would take minutes at least, and must be stopped in the middle.
@pytest.mark.parametrize("variant", ["plain", "tuned"])
@pytest.mark.parametrize(
    ("function", "shape", "keywords"),
    [
        (amasia.srad, (300, 400), {"iterations": 10**9, "roi": "all"}),
        (amasia.srad, (17, 400), {"iterations": 10**9, "roi": "all"}),
        (amasia.srad, (6, 30, 40), {"iterations": 10**9, "roi": "all"}),
        (amasia.bilateral, (30_000, 4000), {"radius": 15, "sigma_range": 30}),
        (amasia.bilateral, (3000, 200, 200), {"radius": 15, "sigma_range": 30}),
    ],
)
def test_a_signal_ends_a_long_call(function: object, shape: tuple[int, ...], keywords: dict, variant: str) -> None:
    frames = np.zeros(shape, np.float32)
    out = np.zeros(shape, np.float32)
    last_rows = out.reshape(-1, shape[-1])[-1]
    last_rows[:] = -1
    before = signal.signal(signal.SIGALRM, stop)
    try:
        with pytest.raises(Stop):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            function(frames, **keywords, out=out, variant=variant, threads=3)
    finally:
        signal.signal(signal.SIGALRM, before)
    assert (last_rows != 0).all(), "the call ran to its end"
    small = noise((9, 14), "float32")
    assert_agree("srad", amasia.srad(small, 3, roi="all"), amasia.srad(small, 3, roi="all", variant="plain", threads=3))


def test_a_new_plan_reads_no_file() -> None:
    def bytes_read() -> int:
        with open("/proc/self/io") as counts:
            return int(counts.readline().split()[1])

    amasia.sobel(noise((9, 9)))
    images = [noise((9, cols)) for cols in range(10, 110)]
    before = bytes_read()
    for image in images:
        amasia.sobel(image)
    assert bytes_read() - before < 1000


def test_plans_are_kept_within_a_bound() -> None:
    amasia.clear_cache()
    frames = noise((64, 64), "float32")
    amasia.srad(frames, 1, roi="all")
    one = _native.cached_bytes()
    amasia.srad(frames, 1, roi="all")
    assert _native.cached_bytes() == one > 0
    for iterations in range(100):
        amasia.srad(frames, iterations, roi="all")
    assert _native.cached_bytes() == 64 * one

    # A blank mask touches almost none of its scratch memory.
    mask = np.zeros((4096, 4096), np.uint8)
    out = np.empty(mask.shape, np.uint32)
    for threshold in range(64):
        amasia.label(mask, threshold=threshold, out=out)
    assert _native.cached_bytes() <= os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 16
    amasia.clear_cache()
    assert _native.cached_bytes() == 0
