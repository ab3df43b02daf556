"""`warpline demo` without a window."""
import os
import pathlib
import unittest

from program import ProgramTest

SMALL = ("--resolution", "65x37")


def read_y4m(data):
    header, _, rest = data.partition(b"\n")
    return header.split(), rest.split(b"FRAME\n")[1:]


class Headless(ProgramTest):
    def test_it_lists_the_demos(self):
        self.assertIn("shadows ", self.warpline("demo").stdout)
        self.warpline("demo", "teapot", status=2, says="mandelbrot ")

    def test_without_a_display_it_writes_a_picture(self):
        self.warpline("demo", "shadows", "--frames", 1, *SMALL, says="no display",
                      env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
        self.assertEqual(pathlib.Path("shadows.png").read_bytes()[16:24], b"\0\0\0\x41\0\0\0\x25")

    def test_each_frame_goes_to_a_picture_or_a_stream(self):
        self.warpline("demo", "shadows", "--frames", 2, *SMALL, "-o", "take.png", "--screenshot", "last.png")
        self.assertEqual(sorted(os.listdir()), ["last.png", "take0000.png", "take0001.png"])
        self.assertEqual(pathlib.Path("take0001.png").read_bytes(), pathlib.Path("last.png").read_bytes())
        self.warpline("demo", "shadows", "--frames", 3, *SMALL, "-o", "take.Y4M")
        header, frames = read_y4m(pathlib.Path("take.Y4M").read_bytes())
        self.assertEqual(header[:3], [b"YUV4MPEG2", b"W65", b"H37"])
        self.assertEqual([len(frame) for frame in frames], [65 * 37 + 2 * 33 * 19] * 3)
        self.assertNotEqual(frames[0], frames[2])

    def test_misuse(self):
        for words, says in [(["--backend", "cuda"], "vulkan or legacy"), (["--frames", 0], "at least 1"),
                            (["--size", 99], "from 1 to 8"), (["--resolution", "0x4"], "WIDTHxHEIGHT"),
                            (["--size", -1], "from 1 to 8"), (["--frames", -1], "at least 1"),
                            (["--f64"], "no --f64"), (["-o", "take.avi"], ".y4m"), (["-i", "a.png"], "no --input")]:
            self.warpline("demo", "shadows", *words, status=2, says=says)
        self.warpline("demo", "shadows", "--screenshot", "no/such.png", status=1, says="no/such.png")


unittest.main()
