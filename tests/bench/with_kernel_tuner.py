"""Kernel Tuner on the spaces of bench/tune/spaces.rs, with its default of 7 runs for each variant.

Usage: with_kernel_tuner.py SOURCE SIZE SPACE [SECONDS SEED STRATEGY]

Like ours, it starts its clock once the matrices are on the host, and verifies each variant. It
prints its seconds, how many variants it timed, and the winner.
"""

import os
import random
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from kernel_tuner import tune_kernel

AXES = {
    "small": {"TILE": [8, 16, 32], "WORK": [1, 2, 4, 8], "UNROLL": [1, 2, 4, 8, 16], "PAD": [0, 1]},
    "large": {
        "GROUP_X": [8, 16, 32],
        "GROUP_Y": [4, 8, 16],
        "WORK_X": [1, 2, 4, 8],
        "WORK_Y": [1, 2, 4, 8],
        "DEPTH": [8, 16, 32],
        "UNROLL": [1, 8],
        "PAD": [0, 4],
        "ADJACENT": [0, 1],
    },
}

SETTINGS: dict[str, dict[str, Any]] = {
    # It takes a group's height from an axis, which the restriction ties to the others.
    "small": {
        "tune_params": {**AXES["small"], "ROWS": [1, 2, 4, 8, 16, 32]},
        "restrictions": ["ROWS * WORK == TILE"],
        "block_size_names": ["TILE", "ROWS"],
        "grid_div_x": ["TILE"],
        "grid_div_y": ["TILE"],
    },
    "large": {
        "tune_params": AXES["large"],
        "restrictions": ["WORK_X * WORK_Y >= 2", "WORK_X > 1 or ADJACENT == 0", "GROUP_X * WORK_X <= 128"],
        "block_size_names": ["GROUP_X", "GROUP_Y"],
        "grid_div_x": ["GROUP_X", "WORK_X"],
        "grid_div_y": ["GROUP_Y", "WORK_Y"],
    },
}


def within(seconds: str, seed: str, strategy: str) -> dict[str, Any]:
    """The settings of a search that only time limits."""
    random.seed(int(seed))
    np.random.seed(int(seed))
    return {"strategy": strategy, "strategy_options": {"time_limit": float(seconds), "max_fevals": 2000}}


def main(source: Path, n: int, space: str, budget: list[str]) -> None:
    warnings.simplefilter("ignore")
    matrix = (np.arange(n * n) % 7 - 3).astype(np.float32).reshape(n, n)
    expected = matrix @ matrix
    start = time.perf_counter()
    results, _ = tune_kernel(
        "matmul",
        source.read_text(),
        (n, n),
        [np.int32(n), matrix, matrix, np.zeros_like(matrix)],
        answer=[None, None, None, expected],
        lang="OpenCL",
        platform=[p.name for p in cl.get_platforms()].index(os.environ["BENCH_PLATFORM"]),
        quiet=True,
        **SETTINGS[space],
        **(within(*budget) if budget else {}),
    )
    seconds = time.perf_counter() - start
    timed = [result for result in results if isinstance(result.get("time"), float)]
    winner = min(timed, key=lambda result: result["time"])
    print(seconds, len(timed), *(f"{name}={winner[name]}" for name in AXES[space]))


main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4:])
