"""`warpline compare`: its figures, what it does without a back end, and users' own kernels."""
import json
import os
import pathlib
import unittest

from program import ProgramTest

KERNEL = """// uniform float in_a_comment;
uniform sampler2D x, y;
uniform ivec2 size;
uniform float a; uniform vec2 unused;
vec4 gather(ivec2 at) { return a * texel(x, size - 1 - at) + texelFetch(y, at, 0).wzyx; }
"""


class Compare(ProgramTest):
    def compare(self, *words, **expected):
        return json.loads(self.warpline("compare", "--json", "--runs=1", *words, **expected).stdout)

    def backends(self, workload):
        self.assertTrue(all(result["ok"] and result["ms"] > 0 for result in workload["results"]))
        return [result["backend"] for result in workload["results"]]

    def test_figures_follow_from_the_times(self):
        report = self.compare("sum", "histogram", "sum", "--size=2^12")
        total, histogram = report["workloads"]
        self.assertEqual((total["name"], total["size"]), ("sum", 4096))
        self.assertEqual(self.backends(total), ["cpu", "legacy", "control", "vulkan"])
        _, legacy, control, vulkan = total["results"]
        self.assertAlmostEqual(total["gain"]["hardware"], legacy["ms"] / control["ms"], 4)
        self.assertAlmostEqual(total["gain"]["model"], control["ms"] / vulkan["ms"], 4)
        self.assertAlmostEqual(vulkan["throughput"], 4 * 4096 / vulkan["ms"] / 1e6, 4)
        self.assertEqual((legacy["passes"], control["passes"]), (3, 3))
        self.assertLess(vulkan["error"], 1e-6)
        self.assertEqual(histogram["absent"], {"control": "the legacy kernel scatters"})
        software = report["devices"]["vulkan"]["software"]
        self.assertEqual(software, any("software driver" in note for note in report["notes"]))

    def test_opengl_4_1_has_no_control(self):
        table = self.warpline("compare", "sgemm", "--size=5x6x7", "--runs=1",
                              env={"MESA_GL_VERSION_OVERRIDE": "4.1", "MESA_GLSL_VERSION_OVERRIDE": "410"}).stdout
        if "llvmpipe" not in table:
            self.skipTest("only Mesa can pose as OpenGL 4.1")
        self.assertIn("The control is absent: it needs OpenGL 4.3, and the context is 4.1 (Core", table)
        self.assertRegex(table, r"sgemm, 5 x 6 x 7\n.*\n  cpu .*\n  legacy .* GFLOP/s .*\n  control +absent")
        self.assertRegex(table, r"Vulkan runs at [\d.]+x the legacy speed\.\n")

    def test_the_cpu_needs_no_driver_and_no_library(self):
        bare = {"VK_DRIVER_FILES": "none", "VK_ICD_FILENAMES": "none", "WARPLINE_DEVICE": "", "DISPLAY": "",
                "WAYLAND_DISPLAY": "", "__EGL_VENDOR_LIBRARY_FILENAMES": "none", "WARPLINE_CPU_LIBRARIES": "0"}
        report = self.compare("sgemm", "lu", "fft", "--size=84", "--html=page.html", env=bare)
        self.assertEqual([self.backends(workload) for workload in report["workloads"]], [["cpu"]] * 3)
        self.assertNotIn("OpenBLAS", report["devices"]["cpu"])
        self.assertIn("Vulkan is absent", report["notes"][0])
        self.assertIn("no EGL device", report["notes"][1])
        self.assertNotRegex(pathlib.Path("page.html").read_text(encoding="utf-8"), r"[ 'M>-](nan|inf)\b")

    def test_a_kernel_written_once_runs_everywhere(self):
        pathlib.Path("mine.glsl").write_bytes(b"\xef\xbb\xbf" + KERNEL.replace("\n", "\r\n").encode())
        report = self.compare("--kernel=mine.glsl", "a=2.5", "unused=1,2", "--size=33x21")
        self.assertEqual(self.backends(report["workloads"][0])[-3:], ["legacy", "control", "vulkan"])

    def test_a_kernel_that_disagrees_with_itself_is_wrong_and_leaves_no_page(self):
        pathlib.Path("mine.glsl").write_text("vec4 gather(ivec2 at) { return vec4(__VERSION__); }")
        report = self.compare("--kernel=mine.glsl", "--size=4", "--html=page.html", status=1, says="is wrong")
        self.assertIn(False, [result["ok"] for result in report["workloads"][0]["results"]])
        self.assertFalse(os.path.exists("page.html"))

    def test_wrong_usage_is_named(self):
        pathlib.Path("mine.glsl").write_text(KERNEL)
        pathlib.Path("block.glsl").write_text("uniform B { float a; }; vec4 gather(ivec2 at);")
        pathlib.Path("wide.glsl").write_text(KERNEL, encoding="utf-16")
        for words, status, says in [
            (["sums"], 2, "no workload 'sums'; there is axpby, sum, "),
            (["--size=0"], 2, "from 1 to 2^30"), (["--size=4x"], 2, "not '4x'"), (["--size=2^99"], 2, "2^30"),
            (["sum", "--size=4x4"], 2, "the size of sum is VALUES"), (["--runs=0"], 2, "--runs takes"),
            (["--size=70000"], 1, "the limit is 2^30"), (["--html=no/page.html"], 1, "no/page.html"),
            (["--device=no such GPU"], 1, "no such GPU"), (["--kernel=none.glsl"], 1, "cannot read none.glsl"),
            (["--kernel=mine.glsl"], 2, "add a=NUMBER"), (["--kernel=mine.glsl", "a=x"], 2, "'a' takes 1 number"),
            (["--kernel=mine.glsl", "b=1"], 2, "'b=1' is not"), (["--kernel=block.glsl"], 1, "cannot set"),
            (["--kernel=wide.glsl"], 1, "not UTF-8"),
        ]:
            with self.subTest(words):
                self.assertEqual(self.warpline("compare", *words, status=status, says=says).stdout, "")


if __name__ == "__main__":
    unittest.main()
