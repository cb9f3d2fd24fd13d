"""Reading 1,000,000 × 11, against `pandas.read_csv`. Memory is the peak above the imports'."""

import subprocess
import sys
import time
from statistics import median

import numpy as np
import pandas as pd
import psutil
from common import conclude

from workbench.registry.folders import user_folder

ROWS, RUNS = 1_000_000, 5
CHILD = """
import sys, time
from {module} import {function} as read
print(flush=True); input()
started, worked = time.perf_counter(), time.process_time()
table = read(sys.argv[1])
print(time.perf_counter() - started, time.process_time() - worked, flush=True); input()
"""


def measure(module, function, path):
    command = [sys.executable, "-c", CHILD.format(module=module, function=function), path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        process = psutil.Process(child.pid)
        start = peak = process.memory_info().rss
        child.stdin.write(b"\n\n")
        child.stdin.flush()
        while child.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
        return *map(float, child.stdout.readline().split()), (peak - start) / 1e6


random, path = np.random.default_rng(0), str(user_folder() / "simulated.csv")
table = pd.DataFrame(random.normal(size=(ROWS, 10)).round(6)).add_prefix("x")
table.assign(**{"class": random.choice(["one", "two", "three"], ROWS)}).to_csv(path, index=False)
runs = [
    measure("workbench", "load", path) + measure("pandas", "read_csv", path) for _ in range(RUNS)
]
own, own_cpu, own_mb, other, other_cpu, other_mb = map(median, zip(*runs, strict=True))
print(f"load {own:.2f} s, {own_mb:.0f} MB; read_csv {other:.2f} s, {other_mb:.0f} MB")
conclude("Time", f"{own / other:.1f}×", "2.5×", own <= 2.5 * other)
print(f"       in processor time, since pandas uses every core: {own_cpu / other_cpu:.1f}×")
conclude("Memory", f"{own_mb / other_mb:.2f}×", "1×", own_mb <= other_mb)
