"""The PyOpenCL contestant, with its own cache as it comes. bare.c says what a contestant prints."""

import os
import resource
import sys
import time
import warnings
from pathlib import Path

import pyopencl as cl


def main(programs_list: Path) -> None:
    warnings.simplefilter("ignore")
    platform = next(p for p in cl.get_platforms() if p.name == os.environ["BENCH_PLATFORM"])
    context = cl.Context(platform.get_devices()[:1])
    lines = [line.split("\t") for line in programs_list.read_text().splitlines()]
    start = time.perf_counter()
    programs = [cl.Program(context, Path(path).read_text()).build(options) for path, options in lines]
    kernels = [kernel for program in programs for kernel in program.all_kernels()]
    print(time.perf_counter() - start, len(kernels), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


main(Path(sys.argv[1]))
