"""`warpline demo video` as a filter of Y4M streams and of pictures."""
import pathlib
import subprocess
import unittest

from program import BUILD, ProgramTest

HEADER = b"YUV4MPEG2 W15 H9 F30:1 Ip A1:1 C420mpeg2 XCOLORRANGE=FULL\n"
SCALED = b"YUV4MPEG2 W5 H9 A3:1 F30:1 Ip C420mpeg2 XCOLORRANGE=FULL\n"


def frames(count, width, height):
    """Flat frames, which every stage leaves as they are."""
    chroma = (width + 1) // 2 * ((height + 1) // 2)
    return b"".join(b"FRAME\n" + bytes([20 * k] * (width * height) + [90] * chroma + [k] * chroma)
                    for k in range(count))


class Video(ProgramTest):
    def piped(self, data, *words):
        return subprocess.run([BUILD / "warpline", "demo", "video", "-i-", "-o-", *words],
                              input=data, capture_output=True, check=False)

    def test_a_file(self):
        pathlib.Path("in.y4m").write_bytes(HEADER + frames(9, 15, 9))
        self.warpline("demo", "video", "-i", "in.y4m", "-o", "out.y4m", "--resolution", "5x9")
        self.assertEqual(pathlib.Path("out.y4m").read_bytes(), SCALED + frames(9, 5, 9))

    def test_a_truncated_pipe_gives_its_whole_frames_and_fails(self):
        done = self.piped(HEADER + frames(7, 15, 9)[:-1], "--resolution", "5x9")
        self.assertEqual(done.stdout, SCALED + frames(6, 5, 9))
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"ends inside frame 7", done.stderr)

    def test_bad_streams_leave_no_file(self):
        for data, says in [(HEADER + frames(1, 15, 9) + b"FRA", "truncated"),
                           (HEADER + b"FRAMES\n" + bytes(999), "does not start with FRAME"),
                           (b"", "does not start with YUV4MPEG2"),
                           (b"YUV4MPEG2 W8 H8", "cut short"),
                           (b"YUV4MPEG2 W8\n", "from 1 to 16384"),
                           (b"YUV4MPEG2 W-8 H8\n", "bad field"),
                           (b"YUV4MPEG2 W8 H8 C420p10\n", "-pix_fmt yuv420p"),
                           (b"YUV4MPEG2 W8 H8 It\n", "interlaced")]:
            pathlib.Path("in.y4m").write_bytes(data)
            self.warpline("demo", "video", "-i", "in.y4m", "-o", "out.y4m", status=1, says=says)
            self.assertFalse(pathlib.Path("out.y4m").exists())

    def test_a_picture(self):
        pathlib.Path("in.y4m").write_bytes(HEADER + frames(2, 15, 9))
        self.warpline("demo", "video", "-i", "in.y4m", "--headless", "--frames", 5,
                      "--screenshot", "small.png", "--resolution", "31x17")
        self.warpline("demo", "video", "-i", "small.png", "-o", "big.png", "--resolution", "77x41")
        self.assertEqual(pathlib.Path("big.png").read_bytes()[16:24], bytes([0, 0, 0, 77, 0, 0, 0, 41]))


if __name__ == "__main__":
    unittest.main()
