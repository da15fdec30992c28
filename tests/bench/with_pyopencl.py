"""The PyOpenCL contestant, with its own cache as it comes. bare.c says what a contestant prints."""

import os
import resource
import sys
import time
import warnings
from pathlib import Path

import pyopencl as cl


def main(folder: Path) -> None:
    warnings.simplefilter("ignore")
    platform = next(p for p in cl.get_platforms() if p.name == os.environ["BENCH_PLATFORM"])
    context = cl.Context(platform.get_devices()[:1])
    paths = sorted(folder.glob("*.cl"))
    start = time.perf_counter()
    programs = [cl.Program(context, path.read_text()).build(["-I", str(folder)]) for path in paths]
    kernels = [kernel for program in programs for kernel in program.all_kernels()]
    print(time.perf_counter() - start, len(kernels), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


main(Path(sys.argv[1]))
