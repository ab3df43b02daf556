"""`warpline op matmul` against NumPy."""
import json
import pathlib
import unittest

import numpy as np

from program import ProgramTest

RANDOM = np.random.default_rng(5)


def values(shape, dtype="f4"):
    reals = RANDOM.uniform(-9, 9, shape)
    if np.dtype(dtype).kind == "c":
        return (reals + 1j * RANDOM.uniform(-9, 9, shape)).astype(dtype)
    return reals > 6 if dtype == "?" else (abs(reals) if dtype[0] == "u" else reals).astype(dtype)


class Matmul(ProgramTest):
    def multiply(self, a, b, **expected):
        np.save("a.npy", a)
        np.save("b.npy", b)
        self.warpline("op", "matmul", "a.npy", "b.npy", "-o", "c.npy", **expected)

    def check(self, a, b):
        self.multiply(a, b)
        got, wanted = np.load("c.npy"), np.asarray(a @ b)
        self.assertEqual((got.shape, got.dtype), (wanted.shape, wanted.dtype))
        inexact = wanted.dtype.kind in "fc"
        np.testing.assert_allclose(got, wanted, 0, 1000 * np.finfo(got.dtype).eps if inexact else 0)

    def need_f64(self):
        info = json.loads(self.warpline("info", "--json").stdout)
        if not any(gpu["chosen"] and gpu["features"]["f64"] for gpu in info["devices"]):
            self.skipTest("the device has no f64")

    def test_vectors_and_broadcasting(self):
        for a, b in [((7,), (7,)), ((7,), (2, 7, 5)), ((3, 7), (7,)), ((2, 1, 3, 7), (4, 7, 5)),
                     ((2, 4, 3, 7), (7, 5)), ((3, 0), (0, 5)), ((0, 3, 7), (7, 5))]:
            with self.subTest(a=a, b=b):
                self.check(values(a), values(b))

    def test_types_promote_as_in_numpy(self):
        for a, b in [("f2", "i1"), ("i1", "i1"), ("u1", "i1"), ("?", "?"), ("c8", "c8"), ("f4", "c8")]:
            with self.subTest(a=a, b=b):
                self.check(values((3, 7), a), np.asfortranarray(values((7, 5), b)))

    def test_f64_and_large_integers(self):
        self.need_f64()
        self.check(values((3, 7), "f8"), values((7, 5)))
        self.check(values((3, 7), "i4") * 100_001, values((7, 5), "i4") * 10_001)

    def test_matrix_market(self):
        self.need_f64()
        pathlib.Path("a.mtx").write_text(
            "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n1 1 2.5\n3 2 -1\n")
        self.warpline("op", "matmul", "a.mtx", "a.mtx", "-o", "c.npy")
        np.testing.assert_array_equal(np.load("c.npy"), np.diag([6.25, 1, 1]))

    def test_refusals_name_their_cause(self):
        self.multiply(values((3, 7)), values((5,)), status=1, says="a.npy is (3, 7) and b.npy is (5,)")
        self.multiply(values((2, 3, 3)), values((3, 3, 3)), status=1, says="do not match")
        self.multiply(values((3,)), np.float32(2), status=1, says="b.npy is a single value")
        self.multiply(np.full(2, 2**30), np.full(2, 2**30), status=1, says="would not be exact")
        self.multiply(np.zeros(2, "f4,f4"), values((2,)), status=1, says="a.npy holds records")
        self.assertFalse(pathlib.Path("c.npy").exists())


if __name__ == "__main__":
    unittest.main()
