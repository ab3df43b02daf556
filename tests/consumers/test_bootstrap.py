"""Runs a copy of ./bootstrap where every program that installs or builds is a stand-in."""
import os
import pathlib
import shutil
import subprocess
import unittest

from program import SOURCE, ProgramTest

RECORD = 'echo "${0##*/} $*" >> "$HERE/calls"\n'


class Bootstrap(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copy(SOURCE / "bootstrap", ".")
        for folder in ("bin", "build"):
            os.mkdir(folder)
        for tool in ("cat", "dirname", "env", "fold", "grep", "nproc", "sed", "xargs", "echo"):
            os.symlink(shutil.which(tool), f"bin/{tool}")
        for tool in ("bin/apt-get", "bin/cmake", "bin/ctest"):
            self.stand_in(tool, RECORD + "echo noise")
        self.stand_in("build/warpline", 'echo "$#: $*"')
        self.stand_in("bin/id", "echo 0")
        self.stand_in("bin/dpkg-query", 'case $4 in libpopt-dev|xvfb) exit 1;; esac; echo installed')

    def stand_in(self, path, script):
        pathlib.Path(path).write_text(f"#!/bin/sh\n{script}\n")
        os.chmod(path, 0o755)

    def bootstrap(self, *words, status=0):
        done = subprocess.run(["./bootstrap", *words], text=True, capture_output=True, check=False,
                              env={"PATH": os.path.abspath("bin"), "HERE": os.getcwd()})
        self.assertEqual(done.returncode, status, done.stderr)
        calls = pathlib.Path("calls")
        return done.stdout, done.stderr, calls.read_text() if calls.exists() else ""

    def test_run_installs_what_is_missing_and_prints_only_the_result(self):
        output, errors, calls = self.bootstrap("run")
        self.assertEqual(output, "1: compare\n")
        self.assertIn("installing libpopt-dev\n", errors)
        self.assertRegex(calls, r"apt-get .* install .*recommends libpopt-dev\n")

    def test_arguments_reach_the_program_whole(self):
        self.assertEqual(self.bootstrap("run", "inspect", "a b")[0], "2: inspect a b\n")

    def test_test_takes_more_packages_and_runs_ctest(self):
        _, errors, calls = self.bootstrap("test", "-R", "sort")
        self.assertIn("installing libpopt-dev xvfb\n", errors)
        self.assertRegex(calls, r"ctest .* -R sort\n$")

    def test_nothing_is_installed_twice(self):
        self.stand_in("bin/dpkg-query", "echo installed")
        self.assertNotIn("apt-get", self.bootstrap("run")[2])

    def test_a_user_goes_through_sudo_or_is_told_the_command(self):
        self.stand_in("bin/id", "echo 1000")
        self.assertIn("As root: apt-get install libpopt-dev", self.bootstrap("run", status=1)[1])
        self.stand_in("bin/sudo", RECORD)
        self.assertRegex(self.bootstrap("run")[2], r"sudo .*apt-get .* install")

    def test_a_failed_installation_stops_it(self):
        self.stand_in("bin/apt-get", "exit 100")
        _, errors, calls = self.bootstrap("run", status=1)
        self.assertIn("could not be installed", errors)
        self.assertNotIn("cmake", calls)

    def test_elsewhere_it_lists_the_packages_and_builds(self):
        os.remove("bin/apt-get")
        _, errors, calls = self.bootstrap("run")
        self.assertIn("glslang-dev", errors)
        self.assertIn("cmake --build", calls)

    def test_wrong_usage(self):
        self.assertIn("usage:", self.bootstrap("fly", status=2)[1])


unittest.main()
