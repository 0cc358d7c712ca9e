"""One timer for Amasia and every peer on a device. Each empties the caches first."""

import time
from collections.abc import Callable

import numpy as np

Work = Callable[[], object]


class HostTimer:
    def __init__(self) -> None:
        self.larger_than_caches = np.ones(1 << 26)

    def __call__(self, work: Work) -> float:
        self.larger_than_caches.sum()  # long enough, too, for the last library's threads to stop spinning
        start = time.perf_counter()
        work()
        return time.perf_counter() - start


class CudaTimer:
    def __init__(self) -> None:
        import torch

        self.larger_than_caches = torch.ones(1 << 29, device="cuda")
        self.start, self.end = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def __call__(self, work: Work) -> float:
        self.larger_than_caches.sum()  # long enough, too, for Python to queue the work before the clock starts
        self.start.record()
        work()
        self.end.record()
        self.end.synchronize()
        return float(self.start.elapsed_time(self.end)) / 1e3
