"""An X server of a test's own, whose screen the test can read."""
import os
import pathlib
import shutil
import struct
import subprocess
import tempfile
import unittest

import numpy as np


class Display:
    def __init__(self, width, height):
        if not (shutil.which("Xvfb") and shutil.which("xdotool")):
            raise unittest.SkipTest("needs Xvfb and xdotool")
        self.folder = tempfile.TemporaryDirectory()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-nocursor",
             "-noreset", "-nolisten", "tcp", "-fbdir", self.folder.name],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.env = {**os.environ, "DISPLAY": ":" + self.server.stdout.readline().strip()}
        self.env.pop("WAYLAND_DISPLAY", None)
        self.shape = (height, width, 4)

    def close(self):
        self.server.terminate()
        self.server.communicate()
        self.folder.cleanup()

    def pixels(self):
        """RGB, from the XWD file in which the server keeps its screen."""
        data = pathlib.Path(self.folder.name, "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">20I", data)
        start = header[0] + 12 * header[19]
        return np.frombuffer(data, np.uint8, np.prod(self.shape), start).reshape(self.shape)[..., 2::-1]

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True, timeout=60,
                              capture_output=True, text=True).stdout.strip()
