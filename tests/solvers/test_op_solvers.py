"""`warpline op solve` and `op cg`, and the Matrix Market files that they read."""
import json
import pathlib
import unittest

import numpy as np
from program import ProgramTest

RANDOM = np.random.default_rng(5)
LAPLACIAN = 2 * np.eye(9) - np.eye(9, k=1) - np.eye(9, k=-1)


class Systems(ProgramTest):
    def need_f64(self):
        if '"f64": true' not in json.dumps(json.loads(self.warpline("info", "--json").stdout)):
            self.skipTest("the device has no f64")

    def save(self, a, b):
        np.save("a.npy", a)
        np.save("b.npy", b)

    def solved(self, op, a, b, *options, says=""):
        self.save(a, b)
        self.warpline("op", op, "a.npy", "b.npy", "-o", "x.npy", *options, says=says)
        return np.load("x.npy")

    def refused(self, op, a, b, says, *options, status=1):
        self.save(np.float32(a), np.float32(b))
        self.warpline("op", op, "a.npy", "b.npy", "-o", "no.npy", *options, status=status, says=says)
        self.assertFalse(pathlib.Path("no.npy").exists())

    def test_solve_broadcasts_as_numpy_does(self):
        for a_shape, b_shape in [((4, 4), (4,)), ((4, 4), (2, 4, 3)), ((2, 1, 3, 3), (4, 3, 2)), ((0, 0), (0, 2))]:
            a, b = (RANDOM.normal(size=shape).astype("f4") for shape in (a_shape, b_shape))
            x = self.solved("solve", a, b)
            self.assertEqual(x.dtype, np.float32)
            np.testing.assert_allclose(x, np.linalg.inv(a) @ b, rtol=1e-3, atol=1e-4)

    def test_solve_takes_integers_as_f64(self):
        self.need_f64()
        x = self.solved("solve", [[0, 2], [4, 1]], [6, 11])
        self.assertEqual((x.dtype, list(x)), (np.float64, [2, 3]))

    def test_solve_tells_bad_units_from_a_singular_matrix(self):
        a = np.float32(np.diag([1e-15, 1, 1e15]) @ [[2, 1, 0], [1, 3, 1], [0, 1, 2]])
        np.testing.assert_allclose(self.solved("solve", a, a @ np.float32([1, 2, 3])), [1, 2, 3], rtol=1e-5)
        self.refused("solve", [[1, 2], [2, 4]], [1, 1], "singular")
        self.refused("solve", np.arange(1, 10).reshape(3, 3), [1, 0, 0], "singular")

    def test_cg_reports_its_iterations(self):
        b = np.float32(RANDOM.normal(size=(9, 1)))
        x = self.solved("cg", np.float32(LAPLACIAN), b, says="iterations, relative residual")
        np.testing.assert_allclose(x, np.linalg.solve(LAPLACIAN, b), atol=1e-4)

    def test_cg_says_why_there_is_no_solution(self):
        self.refused("cg", [[2, 1], [0, 2]], [1, 1], "a.npy is not symmetric")
        self.refused("cg", [[1, 2], [2, 1]], [1, 0], "not positive definite")
        self.refused("cg", LAPLACIAN, np.ones(9), "no convergence in 2 iterations", "--max-iterations", 2)

    def test_wrong_shapes_and_options(self):
        for op in "solve", "cg":
            self.refused(op, np.ones((2, 3)), [1, 1], "a.npy must be square")
            self.refused(op, np.eye(2), [1, 1, 1], "a.npy is (2, 2) and b.npy is (3,)")
        self.refused("cg", np.eye(2), np.eye(2), "must be one vector")
        self.refused("cg", np.eye(2), [1, 1], "between 0 and 1", "--tolerance", 2, status=2)
        self.refused("solve", np.eye(2), [1, 1], "f32 or f64", "--precision", "f16", status=2)

    def test_solve_refuses_a_matrix_past_the_limit(self):
        pathlib.Path("a.mtx").write_text("%%MatrixMarket matrix coordinate real general\n24000 24000 0\n")
        np.save("b.npy", np.ones(24000, np.float32))
        self.warpline("op", "solve", "a.mtx", "b.npy", "-o", "x.npy", status=1, says="too large to factor")

    def test_without_f64_only_doubles_are_refused(self):
        pathlib.Path("a.mtx").write_text("%%MatrixMarket matrix array real general\n2 2\n2\n-1\n-1\n3\n")
        words, minimum = ("op", "solve", "a.mtx", "b.npy", "-o", "x.npy"), {"WARPLINE_LIMITS": "minimum"}
        np.save("b.npy", np.float64([0, 5]))
        self.warpline(*words, env=minimum, status=1, says="--precision f32")
        np.save("b.npy", np.float32([0, 5]))
        self.warpline(*words, env=minimum, says="computed in float32")
        np.testing.assert_allclose(np.load("x.npy"), [1, 2], rtol=1e-5)

    def test_both_read_matrix_market(self):
        pathlib.Path("A.MTX").write_text("%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 -1\n2 2 3\n")
        pathlib.Path("b.mtx").write_text("%%MatrixMarket matrix array integer general\n2 1\n0\n5\n")
        for op in "solve", "cg":
            self.warpline("op", op, "A.MTX", "b.mtx", "-o", "x.npy", "--precision", "f32")
            np.testing.assert_allclose(np.load("x.npy"), [[1], [2]], rtol=1e-5)


if __name__ == "__main__":
    unittest.main()
