"""What the tests of installing and fetching share."""
import os
import pathlib
import subprocess
import tempfile
import unittest

from program import SOURCE

PROJECT = SOURCE / "tests/consumers/project"
KERNEL = PROJECT / "halve.comp"


def run(*words, env=None, status=0):
    """Returns the output, both kinds, of a command that must end with `status`."""
    done = subprocess.run([str(word) for word in words], text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, env={**os.environ, **(env or {})}, check=False)
    if done.returncode != status:
        raise AssertionError(f"{words} ended with {done.returncode}:\n{done.stdout}")
    return done.stdout


def build_project(folder, *options):
    run("cmake", "-S", PROJECT, "-B", folder, *options)
    run("cmake", "--build", folder, "--parallel", os.cpu_count())


class ConsumerTest(unittest.TestCase):
    """The tests of a class share a folder. Each has an empty cache, so that kernels compile."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = pathlib.Path(folder.name)

    def setUp(self):
        os.environ["WARPLINE_CACHE"] = tempfile.mkdtemp(dir=self.folder)
