"""`warpline op` itself, and sum, min, max, scan, histogram and transpose beside NumPy."""
import json
import pathlib
import unittest

import numpy as np
from program import ProgramTest

RANDOM = np.random.default_rng(4)


def integers(dtype, shape):
    limits = np.iinfo(dtype)
    return RANDOM.integers(limits.min, limits.max, shape, dtype, endpoint=True)


class Primitives(ProgramTest):
    def check(self, name, x, expected, *options, says=""):
        np.save("x.npy", x)
        self.warpline("op", name, "x.npy", "-o", "r.npy", *options, says=says)
        np.testing.assert_array_equal(np.load("r.npy"), expected, strict=True)

    def refused(self, x, *words, status=1, says):
        np.save("x.npy", x)
        self.warpline("op", *words, "x.npy", "-o", "r.npy", status=status, says=says)
        self.assertFalse(pathlib.Path("r.npy").exists())

    def need_f64(self):
        np.save("x.npy", np.ones(1))
        if '"f64": true' not in json.dumps(json.loads(self.warpline("info", "--json").stdout)):
            self.warpline("op", "sum", "x.npy", status=1, says="no f64 arithmetic")
            self.skipTest("the device has no f64")

    def test_sums_keep_the_type(self):
        x = integers(np.int64, (50, 61))
        self.check("sum", x, x.sum())
        self.check("scan", np.asfortranarray(x), x.cumsum())
        z = (RANDOM.integers(-9, 9, 2001) + 1j * RANDOM.integers(-9, 9, 2001)).astype(np.complex64)
        self.check("scan", z, z.cumsum())
        self.check("scan", np.zeros((0, 3), np.float32), np.zeros(0, np.float32))
        self.check("sum", x > 0, (x > 0).sum())

    def test_small_integers_wrap_with_a_note_or_widen(self):
        x = integers(np.uint8, 1000)
        self.check("sum", x, x.sum(dtype=np.uint8), says="overflows uint8")
        self.check("scan", x, x.cumsum(dtype=np.int64), "--dtype", "int64")

    def test_extremes(self):
        x = integers(np.int16, (30, 7))
        self.check("min", x, x.min())
        self.check("max", np.array([1, np.nan, np.inf]), np.float64("nan"))

    def test_a_single_value_is_printed(self):
        np.save("x.npy", np.array([-2**62, -1]))
        self.assertEqual(self.warpline("op", "sum", "x.npy").stdout, f"{-2**62 - 1}\n")

    def test_histogram(self):
        x = RANDOM.integers(0, 90, 3000)
        self.check("histogram", x, np.bincount(x, minlength=100), "--bins", 100)
        self.check("histogram", x.astype(np.uint8), np.bincount(x), "--bins", 5)
        y = np.round(RANDOM.normal(size=3000), 1).astype(np.float32)
        edges = np.linspace(float(y.min()), float(y.max()), 11).astype(np.float32)
        self.check("histogram", y, np.histogram(y, edges)[0])

    def test_doubles(self):
        self.need_f64()
        x = RANDOM.integers(-2**40, 2**40, 3000).astype(np.float64)
        self.check("scan", x, x.cumsum())
        y = np.round(RANDOM.normal(size=3000), 1)
        self.check("histogram", y, np.histogram(y, 30, (-1, 2))[0], "--bins=30", "--range=-1,2")

    def test_transpose(self):
        for x in (RANDOM.random((70, 45), np.float32), integers(np.uint8, (20, 31, 3)),
                  RANDOM.random((9, 5)) + 1j):
            self.check("transpose", x, x.T)

    def test_refusals(self):
        x = np.ones(3, np.float32)
        self.warpline("op", status=2, says="transpose")
        self.warpline("op", "scan", "x.npy", status=2, says="needs -o")
        self.warpline("op", "sum", "absent.npy", status=1, says="absent.npy")
        self.refused(x, "mean", status=2, says="no operation 'mean'")
        self.refused(x, "sum", "x.npy", status=2, says="takes one input")
        self.refused(x, "sum", "--bins=3", status=2, says="does not take --bins")
        self.refused(x, "sum", "--backend=cuda", status=2, says="vulkan or legacy")
        self.refused(x, "sum", "--dtype=long", status=2, says="not 'long'")
        self.refused(x, "sum", "--dtype=i32", says="cannot be summed as i32")
        self.refused(x[:0], "min", says="is empty")
        self.refused(x + 1j, "max", says="takes real numbers")
        self.refused(x, "histogram", "--bins=0", status=2, says="--bins takes")
        self.refused(x, "histogram", "--range=2,1", status=2, says="--range takes")
        self.refused(x * np.nan, "histogram", says="no finite range")
        self.refused(np.array([3, -2]), "histogram", says="holds -2")
        self.refused(np.array([2**40]), "histogram", says="--range")


if __name__ == "__main__":
    unittest.main()
