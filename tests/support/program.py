"""Runs the warpline program for the end-to-end tests, under the validation layer."""
import os
import pathlib
import subprocess
import tempfile
import unittest

BUILD = pathlib.Path(os.environ["WARPLINE_BUILD"]).resolve()
SOURCE = pathlib.Path(__file__).resolve().parents[2]


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def warpline(self, *words, status=0, says="", env=None):
        """Asserts the exit status and a part of standard error, and returns the process."""
        done = subprocess.run([BUILD / "warpline", "--validate", *map(str, words)], text=True,
                              capture_output=True, env={**os.environ, **(env or {})}, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("warpline: validation:", done.stderr)
        self.assertIn(says, done.stderr)
        return done
