"""Threads, forks and the cache of plans."""

import multiprocessing
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import amasia
import numpy as np
import pytest
from amasia import _native
from calls import CALLS, assert_agree, noise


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


def test_plans_are_kept_within_a_bound() -> None:
    amasia.clear_cache()
    frames = noise((64, 64), "float32")
    amasia.srad(frames, 1)
    one = _native.cached_bytes()
    amasia.srad(frames, 1)
    assert _native.cached_bytes() == one > 0
    for iterations in range(100):
        amasia.srad(frames, iterations)
    assert _native.cached_bytes() == 64 * one

    # A blank mask touches almost none of its scratch memory.
    mask = np.zeros((4096, 4096), np.uint8)
    out = np.empty(mask.shape, np.uint32)
    for threshold in range(64):
        amasia.label(mask, threshold, out=out)
    assert _native.cached_bytes() <= os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 16
    amasia.clear_cache()
    assert _native.cached_bytes() == 0
