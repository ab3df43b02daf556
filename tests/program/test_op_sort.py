"""`warpline op sort` and `argsort` against NumPy."""
import pathlib
import unittest

import numpy as np

from program import ProgramTest

RANDOM = np.random.default_rng(1)


class Sort(ProgramTest):
    def result(self, op, x):
        np.save("x.npy", x)
        self.warpline("op", op, "x.npy", "-o", "y.npy")
        return np.load("y.npy")

    def check(self, op, x):
        got, wanted = self.result(op, x), getattr(np, op)(x, kind="stable")
        wanted = wanted.astype(wanted.dtype.newbyteorder("="))
        self.assertEqual((got.dtype, got.shape), (wanted.dtype, wanted.shape))
        self.assertEqual(got.tobytes(), wanted.tobytes())

    def test_floats_keep_their_bits_and_their_order(self):
        values = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1.5, -2, 1e-40]
        self.check("sort", RANDOM.choice(values, 300).astype("f4"))
        self.check("argsort", RANDOM.choice(values, 300))

    def test_wide_integers(self):
        self.check("sort", RANDOM.integers(-2**63, 2**63, 200, dtype="i8"))

    def test_narrow_types_and_other_byte_orders(self):
        self.check("sort", RANDOM.integers(-99, 99, 100).astype(">i2"))
        self.check("sort", RANDOM.normal(size=100).astype("f2"))
        self.check("sort", RANDOM.random(100) < 0.5)

    def test_the_last_axis_in_either_order(self):
        x = np.asfortranarray(RANDOM.integers(0, 9, (3, 4, 37), dtype="i4"))
        self.check("sort", x)
        self.check("argsort", x)

    def test_empty_arrays(self):
        self.check("sort", np.zeros((0, 5), "f4"))
        self.check("argsort", np.zeros((5, 0), "f4"))

    def test_refuses_what_has_no_order(self):
        for x, message in (np.ones(3, "c8"), "real numbers"), (np.float32(1), "no axis"):
            np.save("x.npy", x)
            self.warpline("op", "sort", "x.npy", "-o", "y.npy", status=1, says=message)
            self.assertFalse(pathlib.Path("y.npy").exists())


if __name__ == "__main__":
    unittest.main()
