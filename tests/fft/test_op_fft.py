"""`warpline op fft` and `op ifft` beside NumPy. The shapes share a few kernels."""
import os
import unittest

import numpy as np
from program import ProgramTest


class OpFft(ProgramTest):
    def check(self, op, x, dtype):
        np.save("x.npy", x)
        self.warpline("op", op, "x.npy", "-o", "y.npy")
        y, truth = np.load("y.npy"), getattr(np.fft, op + "n")(x.astype(np.complex128))
        self.assertEqual((y.dtype, y.shape), (dtype, x.shape))
        self.assertLess(np.linalg.norm(y - truth), 4 * np.finfo(dtype).eps * np.linalg.norm(truth))

    def test_keeps_single_precision(self):
        x = np.random.default_rng(1).normal(size=(2, 4, 6)).astype(np.float32)
        self.check("fft", np.asfortranarray(x[0]), np.complex64)
        self.check("ifft", x[0] + 1j * x[1], np.complex64)

    def test_covers_any_number_of_axes(self):
        x = np.random.default_rng(2).normal(size=(4, 6, 1, 4, 6)).astype(">f4")
        self.check("ifft", x, np.complex64)
        self.check("fft", np.float32(3), np.complex64)

    def test_takes_integers_as_doubles(self):
        x = np.array([2**30 + 1, -7], np.int32)
        if os.environ.get("WARPLINE_LIMITS") != "minimum":
            self.check("fft", x, np.complex128)
        np.save("x.npy", x)
        self.warpline("op", "fft", "x.npy", "-o", "z.npy", status=1, says="f64",
                      env={"WARPLINE_LIMITS": "minimum"})
        self.assertFalse(os.path.exists("z.npy"))

    def test_takes_small_integers_as_floats_without_f64(self):
        np.save("x.npy", np.uint8([255, 1]))
        self.warpline("op", "fft", "x.npy", "-o", "y.npy", says="computed in complex64",
                      env={"WARPLINE_LIMITS": "minimum"})
        self.assertEqual((np.load("y.npy").dtype, list(np.load("y.npy"))), (np.complex64, [256, 254]))

    def test_refuses_what_has_no_transform(self):
        for x, says in (np.zeros((3, 0)), "(3, 0)"), (np.zeros(2, "f4,f4"), "records"):
            np.save("x.npy", x)
            self.warpline("op", "fft", "x.npy", "-o", "y.npy", status=1, says=says)


if __name__ == "__main__":
    unittest.main()
