#!/usr/bin/python3
"""Fuzzes each parser in turn, from seeds made here: tests/fuzz/run.py BUILD SECONDS [NAME...]

The corpus grows in BUILD/corpus, and findings are left in BUILD.
"""
import io
import os
import pathlib
import subprocess
import sys

import numpy as np

BODY = [("at", "<f4", (3,)), ("mass", ">f4"), ("cells", "<i4", (2, 2))]
BANNER = b"%%MatrixMarket matrix "
LIMITS = ["-rss_limit_mb=1024", "-malloc_limit_mb=256", "-timeout=10", "-max_len=2048"]


def npy(values: np.ndarray, version: int = 1) -> bytes:
    file = io.BytesIO()
    np.lib.format.write_array(file, values, (version, 0))
    return file.getvalue()


SEEDS = {
    "npy": [npy(np.ones((2, 3, 2), ">c8", order="F")), npy(np.ones(0, "<f2"), 2),
            npy(np.ones(2, BODY), 3), npy(np.zeros(0, "V12345678")),
            npy(np.zeros(1, np.dtype([("é'", "u1"), (("title", "b"), BODY, (2,))], align=True)))],
    "matrix_market": [BANNER + b"coordinate real symmetric\n% a\n3 3 3\n1 1 2d1\n2 1 -1\n2 1 .5\n",
                      BANNER + b"array integer skew-symmetric\r\n3 3\r\n1\r\n2\r\n3\r\n",
                      b"\xef\xbb\xbf" + BANNER + b"coordinate pattern general\n2 9 2\n1 9\n2 2"],
    "y4m": [b"YUV4MPEG2 W3 H1 F30:1 Ip A1:1 C420mpeg2 XA=B\nFRAME\n1234567FRAME Ip\n1234567"],
    "cache": [bytes(32) + b"\4" + bytes(7) + b"data"],
    "includes": [b'#version 450\n#include "a"\n#if X\n#include <b>\n#elif Y\n#include "..\\c"\n#endif\n'
                 b'~#ifndef A\n#define A\n#include "b"\n#endif\n~#pragma once\n#undef A\n#include "a"\n'
                 b'~\xef\xbb\xbf/* */#include \\\r\n"./folder/text" // "\\\\"\n#include "d"~#include "c"',
                 b'#include "warpline/grid.glsl"\n'],
    "run_arguments": [b"x=1,2.5f,inf", b"N=-3", b"p=0x10,1e3", b"u.b[1].cells[0]=1,2", b"on=true",
                      b"m=1,2,3,4,5,6", b"y=1,1,2,3,4,5,6,7,8", b"x=r.npy:f32:4x4", b"y=r.npy:7",
                      b"i=o.png:4x3", b"t=o.npy:u8:2x2x2x4", b"z=o.png:3x3", b"0.1=o.bin:0",
                      b"bodies=f\n" + npy(np.ones(2, BODY)), b"z=f\n" + npy(np.ones((2, 3, 3), "f4")),
                      b"i=f\n" + npy(np.ones((2, 2, 3), "u1")), b"t=f\n" + npy(np.ones((2, 2, 2), "f4")),
                      b"y=f\n" + npy(np.ones((), [("count", "u4"), ("bodies", BODY, (2,))]))],
}


def fuzz(build: str, seconds: str, name: str) -> bool:
    corpus = pathlib.Path(build, "corpus", name).resolve()
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(SEEDS[name]):
        (corpus / f"seed-{index}").write_bytes(seed)
    words = [f"./fuzz_{name}", corpus, f"-max_total_time={seconds}", f"-artifact_prefix={name}-"]
    environment = {"WARPLINE_CACHE": "", "UBSAN_OPTIONS": "print_stacktrace=1", **os.environ}
    return subprocess.run(words + LIMITS, cwd=build, env=environment, check=False).returncode == 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    failed = [name for name in sys.argv[3:] or SEEDS if not fuzz(*sys.argv[1:3], name)]
    sys.exit(f"findings in: {', '.join(failed)}" if failed else 0)
