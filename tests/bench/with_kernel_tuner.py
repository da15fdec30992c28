"""Kernel Tuner on the variants of bench/tune/product.rs, with its defaults: every variant, 7 runs each.

Like ours, it starts its clock once the matrices are on the host, and verifies each variant. It
prints its seconds, how many variants it timed, and the winner.
"""

import os
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pyopencl as cl
from kernel_tuner import tune_kernel

AXES = {"TILE": [8, 16, 32], "WORK": [1, 2, 4, 8], "UNROLL": [1, 2, 4, 8, 16], "PAD": [0, 1]}


def main(source: Path, n: int) -> None:
    warnings.simplefilter("ignore")
    matrix = (np.arange(n * n) % 7 - 3).astype(np.float32).reshape(n, n)
    expected = matrix @ matrix
    start = time.perf_counter()
    results, _ = tune_kernel(
        "matmul",
        source.read_text(),
        (n, n),
        [np.int32(n), matrix, matrix, np.zeros_like(matrix)],
        # It takes a group's height from an axis, which the restriction ties to the others.
        {**AXES, "ROWS": [1, 2, 4, 8, 16, 32]},
        restrictions=["ROWS * WORK == TILE"],
        block_size_names=["TILE", "ROWS"],
        grid_div_x=["TILE"],
        grid_div_y=["TILE"],
        answer=[None, None, None, expected],
        lang="OpenCL",
        platform=[p.name for p in cl.get_platforms()].index(os.environ["BENCH_PLATFORM"]),
        quiet=True,
    )
    seconds = time.perf_counter() - start
    timed = [result for result in results if isinstance(result.get("time"), float)]
    winner = min(timed, key=lambda result: result["time"])
    print(seconds, len(timed), *(f"{name}={winner[name]}" for name in AXES))


main(Path(sys.argv[1]), int(sys.argv[2]))
