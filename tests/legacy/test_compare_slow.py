"""The whole of `warpline compare` at its default sizes, and its page in a browser."""
import json
import os
import pathlib
import re
import shutil
import subprocess
import unittest
import urllib.parse
import xml.etree.ElementTree

from display import Display
from program import BUILD, SOURCE, ProgramTest


class WholeComparison(ProgramTest):
    def browse(self, dark):
        browser = shutil.which("chromium") or shutil.which("chromium-browser")
        if not browser:
            self.skipTest("needs Chromium")
        shutil.copy(pathlib.Path(__file__).with_name("measure_page.html"), ".")
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        shown = subprocess.run(
            [browser, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update", "--user-data-dir=profile",
             "--allow-file-access-from-files", f"--blink-settings=preferredColorScheme={int(not dark)}",
             *["--no-sandbox"] * as_root, "--dump-dom", pathlib.Path("measure_page.html").resolve().as_uri()],
            capture_output=True, text=True, timeout=120, check=True).stdout
        return json.loads(urllib.parse.unquote(re.search(r"FOUND(%.*)END", shown)[1]))

    def assert_all_right(self, trial, backends=4):
        self.assertEqual([result["ok"] for result in trial["results"]], [True] * backends)

    def test_everything_and_its_page(self):
        done = self.warpline("compare", "--json", "--runs=3", "--html=page.html", "--chart=chart.svg",
                             says="[15/15] filter")
        workloads = json.loads(done.stdout)["workloads"]
        for workload in workloads:
            self.assertGreater(len(workload["sweep"]), 2)
            for trial in workload["sweep"]:
                self.assert_all_right(trial, 3 if workload["name"] == "histogram" else 4)
        self.assertTrue(xml.etree.ElementTree.parse("chart.svg").getroot().tag.endswith("svg"))

        for dark in (False, True):
            phone, desk = self.browse(dark)
            self.assertEqual((phone["sideBySide"], desk["sideBySide"]), (False, True))
            for view in (phone, desk):
                self.assertEqual((view["scrolls"], view["clipped"], view["foreign"]), (False, [], 0))
                self.assertEqual(int(re.search(r"\d+", view["background"])[0]) < 128, dark)
                self.assertGreaterEqual(view["smallest"], 8)
                self.assertEqual(view["charts"], 2 + 15)
                self.assertEqual(view["roofline"], [workload["name"] for workload in workloads])
                self.assertEqual(len(view["sources"]), 2 * 15)
                self.assertEqual(view["sources"][2], (SOURCE / "shaders/legacy/reduce.glsl").read_text())

    def test_a_users_text_stays_text(self):
        source = "// </pre><script>alert(1)</script> &amp;\nvec4 gather(ivec2 at) { return vec4(at.x < 2); }\n"
        pathlib.Path("<img>.glsl").write_text(source)
        self.warpline("compare", "--kernel=<img>.glsl", "--runs=1", "--html=page.html")
        phone, _ = self.browse(dark=False)
        self.assertEqual((phone["foreign"], phone["sources"][0]), (0, source))

    def test_a_compile_error_names_its_line(self):
        pathlib.Path("mine.glsl").write_text("\nvec4 gather(ivec2 at) { return nothing; }")
        done = self.warpline("compare", "--kernel=mine.glsl", "--runs=1", status=1, says="nothing")
        self.assertRegex(done.stderr, r"0[:(]2\b")

    def test_70000_bodies(self):
        done = self.warpline("compare", "nbody", "--size=70000x4099", "--runs=1", "--json")
        self.assert_all_right(json.loads(done.stdout)["workloads"][0])

    def test_a_hidden_window_stands_in_for_egl(self):
        display = Display(64, 64)
        self.addCleanup(display.close)
        done = self.warpline("compare", "scan", "--size=1000", "--runs=1", "--json",
                             env={"DISPLAY": display.env["DISPLAY"], "__EGL_VENDOR_LIBRARY_FILENAMES": "none"})
        self.assert_all_right(json.loads(done.stdout)["workloads"][0])

    def test_the_saxpy_of_2005(self):
        display = Display(64, 64)
        self.addCleanup(display.close)
        old = {**display.env, "MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120"}
        printed = subprocess.check_output([BUILD / "example_saxpy_2005"], env=old, text=True)
        self.assertEqual(printed, "12 24 36 48\n")

    def test_bench_times_each_workload(self):
        rows = json.loads(self.warpline("bench", "workload/", "--json").stdout)["results"]
        self.assertEqual([row["ok"] for row in rows], [True] * 15)


if __name__ == "__main__":
    unittest.main()
