"""`warpline demo` in a window, with real key and mouse events."""
import subprocess
import time
import unittest

import numpy as np
from display import Display
from program import BUILD, ProgramTest


class Windowed(ProgramTest):
    WIDTH, HEIGHT = 400, 224

    @classmethod
    def setUpClass(cls):
        cls.display = Display(cls.WIDTH, cls.HEIGHT)
        cls.addClassCleanup(cls.display.close)

    def open(self, name, *words):
        self.screen_until(lambda screen: not screen.any(), alive=False)
        self.process = subprocess.Popen(
            [BUILD / "warpline", "--validate", "demo", name, f"--resolution={self.WIDTH}x{self.HEIGHT}", *words],
            env=self.display.env, text=True, stderr=subprocess.PIPE)
        self.addCleanup(self.process.kill)
        self.screen_until(np.any)
        self.window = self.display.xdotool("search", "--onlyvisible", "--name", "^Warpline")
        self.display.xdotool("windowmove", self.window, 0, 0, "mousemove", 200, 120, "windowfocus", self.window)

    def close(self):
        self.display.xdotool("keydown", "Escape")
        errors = self.process.communicate(timeout=120)[1]
        self.display.xdotool("keyup", "Escape")
        self.assertEqual(self.process.returncode, 0, errors)
        self.assertNotIn("validation", errors)
        return errors

    def screen_until(self, condition, alive=True):
        deadline = time.monotonic() + 120
        while not condition(screen := self.display.pixels().astype(int)):
            if alive and (self.process.poll() is not None or time.monotonic() > deadline):
                self.process.kill()
                self.fail(f"the picture never came: {self.process.communicate()[1]}")
            time.sleep(0.03)
        return screen

    def changes(self, *events):
        """Waits for the events to change a good part of a still picture."""
        before = self.display.pixels().astype(int)
        self.display.xdotool(*events)
        return self.screen_until(lambda screen: (abs(screen - before) > 20).mean() > 0.02)

    def drag(self):
        self.display.xdotool("mousedown", 1)
        before = self.display.pixels().astype(int)

        def moved(screen):
            self.display.xdotool("mousemove_relative", 6, 1)
            return (abs(screen - before) > 20).mean() > 0.02
        self.screen_until(moved)
        self.display.xdotool("mouseup", 1, "mousemove", 200, 120)

    def test_keys_mouse_resizing_and_minimising(self):
        self.open("mandelbrot", "--keys= h")
        self.changes("key", "t")
        self.changes("click", "--repeat", 3, "--delay", 1, 4)
        self.drag()
        self.changes("key", "h")
        self.display.xdotool("windowunmap", "--sync", self.window, "windowmap", "--sync", self.window,
                             "windowsize", self.window, 333, 111, "windowmove", self.window, 0, 0)
        self.screen_until(lambda screen: screen[:111, 330].any() and not screen[111:].any())
        self.display.xdotool("mousemove", 50, 50, "windowfocus", self.window)
        self.close()

    def test_every_demo_runs_and_switches_back_end(self):
        for line in self.warpline("demo").stdout.splitlines():
            with self.subTest(name := line.split()[0]):
                self.open(name)
                self.display.xdotool("mousedown", 1, "mousemove_relative", 20, 5, "mouseup", 1)
                for back_end in ["legacy", "vulkan"] if "legacy too" in line else []:
                    self.display.xdotool("key", "b")
                    self.assertIn(f"is now {back_end}", self.process.stderr.readline())
                self.close()


unittest.main()
