"""`warpline op --backend legacy` against NumPy."""
import os
import unittest

import numpy as np
from program import ProgramTest

random = np.random.default_rng(6)


def floats(*shape):
    return random.standard_normal(shape).astype(np.float32)


class LegacyOps(ProgramTest):
    def op(self, name, *arrays, options=(), **expected):
        for i, values in enumerate(arrays):
            np.save(f"{i}.npy", values)
        if os.path.exists("out.npy"):
            os.remove("out.npy")
        self.warpline("op", name, *(f"{i}.npy" for i in range(len(arrays))), *options,
                      "--backend", "legacy", "-o", "out.npy", **expected)
        self.assertEqual(os.path.exists("out.npy"), "status" not in expected)
        return None if "status" in expected else np.load("out.npy")

    def same(self, got, wanted, tolerance=0):
        self.assertEqual((got.dtype, got.shape), (wanted.dtype, wanted.shape))
        np.testing.assert_allclose(got, wanted, rtol=0, atol=tolerance)

    def test_reductions_keep_the_type(self):
        x = random.integers(-99, 99, (31, 7), np.int32)
        self.same(self.op("sum", x), x.sum(dtype=np.int32))
        self.same(self.op("scan", x), x.cumsum(dtype=np.int32))
        self.same(self.op("min", x.astype(np.int8)), x.astype(np.int8).min())
        self.assertTrue(np.isnan(self.op("max", np.float32([1, np.nan, 2]))))
        z = floats(50) + 1j * floats(50).astype(np.float64)
        self.same(self.op("scan", z, says="computes in float32"), z.cumsum(), 1e-5)
        self.same(self.op("sum", floats(0)), np.float32(0))

    def test_sorts_each_row(self):
        x = np.round(floats(3, 37))
        x[1, 5] = np.nan
        self.same(self.op("sort", x), np.sort(x))
        self.same(self.op("argsort", x), np.argsort(x, kind="stable"))

    def test_histograms(self):
        x = random.integers(0, 200, 1000, np.uint8)
        self.same(self.op("histogram", x, options=["--bins=256"]), np.bincount(x, minlength=256))
        on_edges = (np.arange(71) / 10).astype(np.float32)
        self.same(self.op("histogram", on_edges, options=["--bins=70"]), np.histogram(on_edges, on_edges)[0])

    def test_transposes_and_transforms_any_rank(self):
        z = (floats(3, 4, 2) + 1j * floats(3, 4, 2)).astype(np.complex64)
        self.same(self.op("transpose", z), z.T)
        self.same(self.op("fft", z), np.fft.fftn(z).astype(np.complex64), 1e-5)
        self.same(self.op("ifft", z.real), np.fft.ifftn(z.real).astype(np.complex64), 1e-6)

    def test_matmul(self):
        a, b = floats(5, 9), floats(9)
        self.same(self.op("matmul", a, b), a @ b, 1e-5)
        whole = random.integers(-50, 50, (6, 6))
        self.same(self.op("matmul", whole, whole), whole @ whole)
        self.op("matmul", whole * 999, whole * 999, status=1, says="floats count exactly")
        self.op("matmul", floats(2, 2, 2), floats(2, 2), status=1, says="no stacks")

    def test_systems(self):
        a, b = floats(9, 9), floats(9)
        self.same(self.op("solve", a, b), np.linalg.solve(a, b), 1e-4)
        self.op("solve", np.arange(1, 10).reshape(3, 3) / 7, b[:3], status=1, says="singular")
        definite = a @ a.T + np.eye(9, dtype=np.float32)
        self.same(self.op("cg", definite, b), np.linalg.solve(definite, b), 1e-4)
        self.op("cg", a, b, status=1, says="not symmetric")

    def test_matrix_market(self):
        with open("a.mtx", "w") as file:
            file.write("%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n")
        np.save("b.npy", np.float64([1, 2]))
        self.warpline("op", "cg", "a.mtx", "b.npy", "--backend=legacy", "-o", "x.npy")
        self.same(np.load("x.npy"), np.float64([1, 7]) / 11, 1e-6)

    def test_what_float32_cannot_hold_is_refused(self):
        self.op("sort", np.float64([0.1, 0.2]), status=1, says="cannot hold exactly")
        self.op("max", np.int32([2**24 + 1]), status=1, says="holds 16777217")
        self.op("sum", np.int32([2**23, 2**23, 1]), status=1, says="may reach 16777217")
        self.op("sum", np.float64([1e300]), status=1, says="only float32")
        self.op("sum", np.float64([1e-60]), status=1, says="nothing larger than")
        self.op("sum", np.float64([3e38, 3e38]), status=1, says="overflows")


if __name__ == "__main__":
    unittest.main()
