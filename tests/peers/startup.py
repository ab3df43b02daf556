#!/usr/bin/env python3
"""Times a program from its start to its first line of output: startup.py RUNS PROGRAM [ARG...]"""
import statistics
import subprocess
import sys
import time


def first_line_seconds(command: list[str]) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        line = process.stdout.readline()
        seconds = time.perf_counter() - start
    if process.returncode != 0 or not line:
        sys.exit(f"{command[-1]} failed")
    return seconds


def main() -> None:
    # Line buffering, or the line would come only when the program exits.
    command = ["stdbuf", "-oL", *sys.argv[2:]]
    first_line_seconds(command)  # warms the caches
    median = statistics.median(first_line_seconds(command) for _ in range(int(sys.argv[1])))
    print(f"{'startup/' + sys.argv[2]:44} {median * 1e3:12.1f} ms")


main()
