"""The heat and nbody demos on several MPI ranks, and their checkpoints."""
import json
import os
import pathlib
import shutil
import signal
import subprocess
import time
import unittest

import numpy as np
from program import BUILD, ProgramTest

SIZES = {"heat": 700, "nbody": 301}  # neither divides among the ranks, and heat takes 7 steps a frame
MPI = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_pml": "ob1",
       "OMPI_MCA_btl": "self,vader", "OMPI_MCA_mpi_yield_when_idle": "1",
       "OMPI_MCA_btl_vader_single_copy_mechanism": "none"}


def demo(name, folder, frames, *words):
    return ["demo", name, "--headless", "--resolution=64x36", f"--frames={frames}",
            f"--checkpoint={folder}", f"--screenshot={folder}.png", *words]


def frame_of(folder):
    manifest = pathlib.Path(folder, "checkpoint.json")
    return json.loads(manifest.read_text())["frame"] if manifest.exists() else 0


def state(folder):
    return {path.name: np.load(path) for path in pathlib.Path(folder).glob(f"*-{frame_of(folder)}.npy")}


class Cluster(ProgramTest):
    def start(self, ranks, words):
        if not shutil.which("mpirun"):
            self.skipTest("needs Open MPI")
        return subprocess.Popen(["mpirun", "--oversubscribe", "-n", str(ranks), BUILD / "warpline", "--validate", *words],
                                env={**os.environ, **MPI}, text=True, stderr=subprocess.PIPE, stdin=subprocess.DEVNULL)

    def mpirun(self, ranks, words):
        process = self.start(ranks, words)
        errors = process.communicate(timeout=300)[1]
        if "this build has no MPI" in errors:
            self.skipTest("built without MPI")
        self.assertEqual(process.returncode, 0, errors)

    def assert_close(self, folder, expected):
        self.assertEqual(state(folder).keys(), state(expected).keys())
        self.assertEqual(len(state(folder)), 2)
        for name, values in state(expected).items():
            self.assertGreater(abs(values).max(), 0)
            np.testing.assert_allclose(state(folder)[name], values, rtol=0, atol=1e-5 * abs(values).max())

    def test_any_number_of_ranks_matches_one_and_resumes_anothers_work(self):
        for name, size in SIZES.items():
            self.warpline(*demo(name, f"{name}1", 8, f"--size={size}"))
            for ranks in 1, 2, 3, 4:
                self.mpirun(ranks, demo(name, name, 2 * ranks, "--resume", f"--size={size}"))
            self.assert_close(name, f"{name}1")
            self.assertEqual(len(os.listdir(name)), 3)

    def test_a_killed_rank_loses_nothing(self):
        for name in SIZES:
            words = ["--size=100", "--checkpoint-every=1", "--resume"]
            self.mpirun(2, demo(name, name, 1, *words))
            process = self.start(2, demo(name, name, 10**6, *words))
            while frame_of(name) < 5 and process.poll() is None:
                time.sleep(0.01)
            ranks = subprocess.check_output(["pgrep", "-P", str(process.pid)], text=True).split()
            os.kill(int(ranks[0]), signal.SIGKILL)
            process.communicate(timeout=60)
            self.assertNotEqual(process.returncode, 0)

            frames = frame_of(name) + 5
            self.mpirun(2, demo(name, name, frames, *words))
            self.mpirun(2, demo(name, "unbroken" + name, frames, "--size=100"))
            np.testing.assert_equal(state(name), state("unbroken" + name))
            self.assertEqual(pathlib.Path(f"{name}.png").read_bytes(), pathlib.Path(f"unbroken{name}.png").read_bytes())

    def test_version_1_is_read_and_what_is_wrong_is_named(self):
        os.mkdir("old")
        manifest = {"format": "warpline checkpoint", "version": 1, "demo": "heat", "frame": 3, "size": 64, "f64": False}
        plate = np.zeros((36, 64), np.float32)
        plate[18, 32] = 1000
        np.save("old/temperature-3.npy", plate[1:])
        np.save("old/time-3.npy", np.float32([[0.05]]))

        def resume(says, status=1, name="heat", frames=4, words=("--resume",), **changes):
            pathlib.Path("old/checkpoint.json").write_text(json.dumps({**manifest, **changes}))
            self.warpline(*demo(name, "old", frames, "--keys=a", *words), status=status, says=says)

        resume("should be f32 of shape (36, 64)")
        np.save("old/temperature-3.npy", plate)
        resume("format version 2", version=2)
        resume("not of nbody", name="nbody")
        resume("add --resume", words=())
        resume("raise --frames", frames=2)
        resume("has --size 64", words=("--resume", "--size=99"))
        resume("only heat and nbody", status=2, name="shadows")
        resume("", status=0)
        after = state("old")["temperature-4.npy"]
        self.assertAlmostEqual(after.sum(), 1000, places=2)
        self.assertGreater(after[18, 33], 1)


unittest.main()
