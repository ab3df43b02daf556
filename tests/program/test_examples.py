"""Runs the examples under synchronization validation, and checks what they draw."""
import pathlib
import struct
import subprocess
import time
import unittest
import zlib

import numpy as np
from display import Display
from program import BUILD, SOURCE, ProgramTest
from scipy import ndimage

WIDTH, HEIGHT = 960, 540


def read_png(path):
    """RGB of a file as the examples write them: one chunk of unfiltered RGBA rows."""
    data = pathlib.Path(path).read_bytes()
    height = struct.unpack_from(">I", data, 20)[0]
    rows = np.frombuffer(zlib.decompress(data[data.index(b"IDAT") + 4:]), np.uint8)
    rows = rows.reshape(height, -1)
    assert not rows[:, 0].any()
    return rows[:, 1:].reshape(height, -1, 4)[..., :3]


class Saxpy(unittest.TestCase):
    def test_it_is_right_and_short(self):
        self.assertEqual(subprocess.check_output(BUILD / "example_saxpy"), b"12 24 36 48\n")
        self.assertLess((SOURCE / "demos/examples/saxpy.c").read_text().count("\n"), 30)


class Windowed(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.display = Display(WIDTH, HEIGHT)
        cls.addClassCleanup(cls.display.close)

    def start(self, name, options):
        words = [BUILD / f"example_{name}", "--validate", "--screenshot=shot.png", *options.split()]
        process = subprocess.Popen(words, env=self.display.env, text=True, stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT)
        self.addCleanup(process.kill)
        return process

    def finish(self, process):
        output = process.communicate(timeout=120)[0]
        self.assertEqual(process.returncode, 0, output)
        self.assertNotIn("validation:", output)
        return read_png("shot.png")

    def draw(self, name, options):
        return self.finish(self.start(name, options))

    def await_screen(self, process, condition):
        deadline = time.monotonic() + 120
        while not condition(screen := self.display.pixels()):
            if process.poll() is not None or time.monotonic() > deadline:
                process.kill()
                self.fail(f"the picture never came: {process.communicate()[0]}")
            time.sleep(0.05)
        return screen

    def check_window(self, name, options):
        """A still picture reaches the screen, follows a resize, and ends with Escape."""
        process = self.start(name, f"{options} --step 0")
        self.await_screen(process, np.any)
        window = self.display.xdotool("search", "--onlyvisible", "--name", "^Warpline")
        self.display.xdotool("windowmove", window, 0, 0, "windowsize", window, 333, 222)
        self.await_screen(process, lambda screen: screen[:222, :333].any() and not screen[222:].any())
        seen = []
        self.await_screen(process, lambda screen: seen.append(screen) or len(seen) > 4
                          and np.array_equal(seen[-5], screen))
        self.display.xdotool("windowfocus", window, "keydown", "Escape")
        last = self.finish(process)
        self.display.xdotool("keyup", "Escape")
        self.assertEqual(last.shape, (222, 333, 3))
        np.testing.assert_array_equal(seen[-1][:222, :333], last)

    def test_the_vulkan_window(self):
        self.check_window("vulkan_particles", "--count 2000")

    def test_the_opengl_window(self):
        self.check_window("gl_postprocess", "")

    def test_particles_wind_up_at_the_speed_of_their_orbits(self):
        picture = self.draw("vulkan_particles", "--count 5000 --frames 20 --step 0.25")
        y, x = np.nonzero(picture.any(axis=2))
        place = ((x + 0.5 - WIDTH / 2) + 1j * (y + 0.5 - HEIGHT / 2)) / (HEIGHT / 2)
        place = place[abs(place) > 0.2]
        start = place * np.exp(-1j * 0.2 * 20 * 0.25 / abs(place))
        off_the_bar = abs(np.angle(start ** 2)) / 2
        self.assertGreater(len(place), 3000)
        self.assertLess(np.median(off_the_bar), 0.1)
        self.assertLess(off_the_bar.max(), 0.7)

    def check_sprites(self, frames, step):
        """The middle ball is coloured by direction, so the right order shows its near side."""
        picture = self.draw("vulkan_sprites", f"--frames {frames} --step {step}")
        angle = (frames - 1) * step * 0.25
        eye = np.array([4.5 * np.sin(angle), 1, 4.5 * np.cos(angle)])
        colour = picture[HEIGHT // 2 - 20:HEIGHT // 2 + 20, WIDTH // 2 - 20:WIDTH // 2 + 20]
        direction = colour.mean(axis=(0, 1)) / 127.5 - 1
        self.assertGreater(direction @ eye / np.linalg.norm(eye), 0.8)
        for edge in (picture[:, 0], picture[:, -1]):  # culling stops at the screen's edge
            self.assertGreater((edge.max(axis=1) > 30).sum(), 40)

    def test_a_million_sprites_are_sorted_from_either_side(self):
        self.check_sprites(1, 0)
        self.check_sprites(2, 4 * np.pi)

    def test_the_kernel_finds_the_edges_of_what_opengl_drew(self):
        """The lit texels are the triangle and a rim of one, which gives the scene back."""
        picture = self.draw("gl_postprocess", "--count 1 --frames 3 --step 0").astype(float)
        self.assertFalse(picture[:, :WIDTH // 2].any())
        tint = np.round(255 * (0.6 + 0.4 * np.cos([0, 2, 4])))
        inside = ndimage.binary_erosion(picture.any(axis=2), np.ones((3, 3)))
        scene = inside[..., None] * tint
        slopes = [ndimage.sobel(scene[..., c], axis) for c in range(3) for axis in (0, 1)]
        edges = np.stack([np.hypot(*slopes[2 * c:2 * c + 2]) for c in range(3)], axis=2)
        wanted = np.minimum(0.125 * scene + 0.4 * edges, 255)
        self.assertGreater(inside.sum(), 5000)
        self.assertLess((abs(picture - wanted).max(axis=2) > 2).sum(), 30)

    def test_wrong_usage(self):
        for options in ("--count 0", "--headless", "--frames x", "extra"):
            process = self.start("vulkan_sprites", options)
            self.assertRegex(process.communicate()[0], "--count|--frames|numeric|operand")
            self.assertEqual(process.returncode, 2)


unittest.main()
