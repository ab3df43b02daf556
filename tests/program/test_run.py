"""`warpline run` on shaders and files as users bring them."""
import json
import os
import pathlib
import signal
import struct
import subprocess
import threading
import unittest
import zlib

import numpy as np
from program import BUILD, SOURCE, ProgramTest

KERNELS = SOURCE / "tests" / "program" / "kernels"
SAXPY, PARTICLES, INVERT = (KERNELS / f"{name}.comp" for name in ("saxpy", "particles", "invert"))
RANDOM = np.random.default_rng(2)


def floats(*shape):
    return RANDOM.integers(-99, 99, shape).astype(np.float32)


def write_kernel(declarations, body, head=""):
    pathlib.Path("k.comp").write_text(
        f"#version 450\n{head}\nlayout(local_size_x = 1) in;\n{declarations}\n"
        f"void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}\n")
    return "k.comp"


def write_png(path, pixels):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, channels = pixels.shape
    rows = b"".join(b"\0" + row.astype(pixels.dtype.newbyteorder(">")).tobytes() for row in pixels)
    header = struct.pack(">IIBBBBB", width, height, 8 * pixels.itemsize,
                         {1: 0, 3: 2, 4: 6}[channels], 0, 0, 0)
    pathlib.Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
                                   + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


class RunTest(ProgramTest):
    def run_kernel(self, kernel, words, threads=8, **expected):
        return self.warpline("run", kernel, "--threads", threads, *words.split(), **expected)

    def refuses(self, kernel, words, says, status=1):
        self.run_kernel(kernel, words, status=status, says=says)

    def assert_saved(self, path, wanted):
        saved = np.load(path)
        self.assertEqual((saved.dtype, saved.shape), (wanted.dtype, wanted.shape))
        np.testing.assert_array_equal(saved, wanted)


class Buffers(RunTest):
    def test_saves_an_input_in_its_own_shape_and_leaves_the_others(self):
        x, y = floats(10, 30), floats(10, 30)
        np.save("x.npy", np.asfortranarray(x.astype(">f4")))
        np.save("y.npy", y)
        done = self.run_kernel(SAXPY, "a=2 x=x.npy y=y.npy --out y=r.npy", threads=300)
        self.assertEqual(done.stdout, "")
        self.assert_saved("r.npy", 2 * x + y)
        self.assert_saved("y.npy", y)

    def test_creates_outputs_and_takes_numbers_and_raw_files(self):
        self.run_kernel(SAXPY, "a=-0.5 x=2,4,6,8 --out y=r.npy:f32:2x2 --out y=r.bin --out x=x.npy")
        self.assert_saved("r.npy", np.float32([[-1, -2], [-3, -4]]))
        self.assert_saved("x.npy", np.float32([2, 4, 6, 8]))
        self.run_kernel(SAXPY, "a=3 0:0=r.bin --out Y=s.npy:4")
        self.assert_saved("s.npy", np.float32([-3, -6, -9, -12]))

    def test_empty_arrays(self):
        np.save("x.npy", floats(0, 3))
        self.run_kernel(SAXPY, "a=2 x=x.npy y=x.npy --out y=r.npy", threads=0)
        self.assert_saved("r.npy", floats(0, 3))

    def test_names_a_type_that_does_not_match(self):
        for dtype in ("float64", "int32", "complex64", "bool"):
            np.save("x.npy", np.zeros(8, dtype))
            self.refuses(SAXPY, "a=2 x=x.npy y=1", f"but the array is {dtype}")

    def test_repacks_structs_by_field_name(self):
        dtype = np.dtype([("id", "<i4"), ("note", "<f8"), ("velocity", "<f4", 3), ("alive", "?"),
                          ("position", "<f4", 3)], align=True)
        before = np.zeros(5, dtype)
        before["position"], before["velocity"] = floats(5, 3), floats(5, 3)
        before["id"], before["note"], before["alive"] = range(5), 0.1, [1, 1, 0, 1, 1]
        np.save("p.npy", before)
        self.run_kernel(PARTICLES, "particles=p.npy ubo.dt=2 wind=1,0,-1 --out particles=r.npy", 5)
        after = before.copy()
        after["position"] += 2 * (before["velocity"] + np.float32([1, 0, -1])) * before["alive"][:, None]
        after["alive"] = before["id"] != 3
        self.assert_saved("r.npy", after)

        self.run_kernel(PARTICLES, "ubo=2,1,0,-1 --out particles=new.npy:2", 2)
        created = np.load("new.npy")
        self.assertEqual(created.dtype.names, ("position", "pad0", "velocity", "id", "alive"))
        self.assertEqual(list(created["alive"]), [1, 1])

    def test_refuses_what_does_not_fit_a_struct(self):
        np.save("p.npy", np.zeros(5, [("pos", "f4", 3)]))
        self.refuses(PARTICLES, "particles=p.npy", "no field 'position' (vec3); its fields are: pos")
        np.save("p.npy", np.zeros(5, [("position", "f8", 3)]))
        self.refuses(PARTICLES, "particles=p.npy", "'position' is vec3 (f32) in the shader")
        np.save("p.npy", floats(5, 8))
        self.refuses(PARTICLES, "particles=p.npy", "takes a structured array")

    def test_pads_vectors_matrices_and_rows_of_structs(self):
        kernel = write_kernel("""
            struct Body { vec3 at; float mass; vec2 spin; };
            layout(binding = 0) buffer V { vec3 v[]; };
            layout(binding = 1) buffer B { uint count; Body bodies[]; };
            layout(binding = 2, std140) buffer S { Body rows[]; };
            layout(binding = 3) buffer Z { vec2 z[]; };
            layout(binding = 0, set = 1) uniform U { mat3 m; layout(row_major) mat2x3 r; float w[2]; };
            """, "v[i] = m * v[i] + r[1] * w[1]; rows[i].spin.y += rows[i].mass; z[i] = z[i].yx;"
                 "bodies[i].mass = i; atomicAdd(count, 1u);")
        v, m, rows = floats(4, 3), floats(3, 3), floats(4, 6)
        np.save("v.npy", v), np.save("m.npy", m), np.save("rows.npy", rows)
        np.save("z.npy", np.complex64([1 + 2j] * 4))
        self.run_kernel(kernel, "v=v.npy m=m.npy r=0,0,0,1,2,3 w[1]=10 rows=rows.npy z=z.npy --out "
                        "v=v.npy --out rows=rows.npy --out z=z.npy --out B=b.npy:4", threads=4)
        self.assert_saved("v.npy", v @ m + np.float32([10, 20, 30]))
        rows[:, 5] += rows[:, 3]
        self.assert_saved("rows.npy", rows)
        self.assert_saved("z.npy", np.complex64([2 + 1j] * 4))
        self.assertEqual(np.load("b.npy")["count"], 4)
        self.assertEqual(list(np.load("b.npy")["bodies"]["mass"]), [0, 1, 2, 3])

        np.save("v.npy", floats(3, 4))
        self.refuses(kernel, "v=v.npy", "takes an array of shape (N, 3), not (3, 4)")
        pathlib.Path("v.bin").write_bytes(bytes(36))
        self.refuses(kernel, "v=v.bin", "no whole number of the 16-byte elements")

    def test_constants_defines_and_includes(self):
        os.mkdir("lib")
        pathlib.Path("lib/gain.glsl").write_text("const int GAIN = 10;")
        kernel = write_kernel("""#include <gain.glsl>
            layout(constant_id = 3) const int N = 1;
            layout(constant_id = 4) const bool FLIP = false;
            layout(binding = 0) buffer O { int o[N]; };
            layout(push_constant) uniform P { int low; uint high; };
            """, "o[i] = (FLIP ? -GAIN : GAIN) * int(i) + BASE + low + int(high >> 31);")
        self.run_kernel(kernel, "-I lib -DBASE=100 N=3 #4=true low=-1e1 high=0xffffffff -o o=o.npy", 3)
        self.assert_saved("o.npy", np.int32([91, 81, 71]))
        for value, says in (("low=1.5", "does not fit"), ("high=-1", "does not fit"),
                            ("low=2147483648", "does not fit"), ("low=1,2", "takes 1 number, not 2"),
                            ("low=one", "neither a number nor a file")):
            self.refuses(kernel, f"-I lib -DBASE=0 {value}", says)

    def test_repeats_and_swaps(self):
        self.run_kernel(SAXPY, "a=1 x=1 --repeat 10 --swap x,y --out y=y.npy --out x=x.npy")
        self.assert_saved("y.npy", np.float32([89]))  # Fibonacci numbers
        self.assert_saved("x.npy", np.float32([55]))
        self.refuses(SAXPY, "a=1 x=1 y=1,2 --repeat 2 --swap x,y", "differ in kind, type or size")


class Images(RunTest):
    def test_pictures_in_and_out(self):
        pixels = RANDOM.integers(0, 256, (5, 9, 3), np.uint8)
        write_png("in.PNG", pixels)
        self.run_kernel(INVERT, "source=in.PNG --out result=o.png:9x5 --out result=o.npy "
                        "--out result=o.jpg", threads="9,5")
        opaque = np.full((5, 9, 1), 255, np.uint8)
        self.assert_saved("o.npy", np.dstack([255 - pixels, opaque]))
        self.run_kernel(INVERT, "source=o.png --out result=back.npy:5x9", threads="9,5")
        self.assert_saved("back.npy", np.dstack([pixels, opaque]))
        self.run_kernel(INVERT, "source=o.jpg --out source=jpeg.npy --out result=/dev/null:1x1")
        self.assertLess(np.abs(np.load("jpeg.npy") - np.load("o.npy").astype(int)).mean(), 8)

    def test_samplers_volumes_and_buffers_as_pictures(self):
        kernel = write_kernel("""
            layout(binding = 0) uniform texture2D ramp;
            layout(binding = 1) uniform sampler how;
            layout(binding = 2, r32f) uniform image3D volume;
            layout(binding = 3, r32f) uniform image2D depth;
            layout(binding = 4) buffer P { vec4 pixels[]; };
            """, "pixels[i] = textureLod(sampler2D(ramp, how), vec2(1.25, 0.5), 0);"
                 "imageStore(volume, ivec3(i, 0, 1), imageLoad(depth, ivec2(i, 0)));")
        np.save("ramp.npy", np.float16([[0.25, 1]]))
        write_png("depth.png", np.uint16([[[0], [13107]]]))
        self.run_kernel(kernel, "ramp=ramp.npy depth=depth.png --wrap repeat --filter nearest --out "
                        "volume=v.npy:2x1x2 --out pixels=p.png:2x1", threads=2)
        self.assert_saved("v.npy", np.float32([[[0, 0]], [[0, 0.2]]]))
        self.run_kernel(INVERT, "source=p.png --out source=p.npy --out result=/dev/null:1x1")
        self.assert_saved("p.npy", np.uint8([[[64, 0, 0, 255]] * 2]))

    def test_refuses_what_is_no_such_image(self):
        np.save("a.npy", floats(4, 4, 4))
        self.refuses(INVERT, "result=a.npy", "rgba8 in the shader, so it takes uint8")
        pathlib.Path("a.png").write_text("not a picture")
        self.refuses(INVERT, "source=a.png", "a.png: it is not a PNG or JPEG")
        self.refuses(INVERT, "--out result=o.png", "no input to take its size from")


class Failures(RunTest):
    def test_a_failure_replaces_no_output(self):
        pathlib.Path("r.npy").write_text("precious")
        self.refuses(SAXPY, "x=1 y=1 --out y=r.npy", "'a' is missing")
        self.refuses(SAXPY, "a=1 x=1 y=1 --out y=r.npy --out x=no/x.npy", "cannot write 'no/x.npy'")
        self.refuses(SAXPY, "a=1 x=1 y=1 --out y=r.npy --out x=./r.npy", "two outputs")
        if os.path.exists("/dev/full"):
            self.refuses(SAXPY, "a=1 x=1 y=1 --out y=r.npy --out x=/dev/full", "No space left")
        self.assertEqual(pathlib.Path("r.npy").read_text(), "precious")
        self.assertEqual(os.listdir(), ["r.npy"])

    def test_wrong_names_and_files(self):
        self.refuses(SAXPY, "b=1", "there is no 'b'; the choices are: x, y, a")
        self.refuses(SAXPY, "a=1 a=2 x=1 y=1", "'a' is given twice")
        self.refuses(SAXPY, "x=absent.npy", "cannot read 'absent.npy'")
        self.refuses("absent.comp", "", "cannot read 'absent.comp'")
        self.refuses(write_kernel("", "oops;"), "", "k.comp:5: 'oops' : undeclared identifier")

    def test_wrong_usage(self):
        self.warpline("run", SAXPY, status=2, says="either --threads or --groups")
        self.warpline("run", SAXPY, "--threads", "-4", status=2, says="whole numbers")
        for words, says in (("x.npy", "is not NAME=NUMBER"), ("--repeat 0", "from 1 up"),
                            ("--swap x,y", "needs --repeat"), ("--out y=r.npy:f33:4", "not a DTYPE"),
                            ("--out y=r.npy:f32", "not a SHAPE")):
            self.refuses(SAXPY, words, says, status=2)

    def test_warns_exactly_where_the_driver_cuts_loops_short(self):
        kernel = write_kernel("layout(binding = 0) buffer N { uint n; };",
                              "uint s = 1, t = 0; for (; t < n && s != 0; t++) s = s * 5 ^ s >> 3 | 1; n = t;")
        done = self.run_kernel(kernel, "n=70000 --out n=n.npy", threads=1)
        self.assertEqual("cuts loops short" in done.stderr, np.load("n.npy") != 70000)
        self.assertEqual(self.run_kernel(SAXPY, "a=1 x=1 y=1").stderr, "")


class Tools(RunTest):
    def test_prints_asserts_and_checks_bounds(self):
        kernel = write_kernel("layout(binding = 0) buffer X { int x[]; };",
                              'wpl_print("x is %d", x[i]); wpl_assert(x[i] != 7);',
                              head="#include <warpline/debug.glsl>")
        self.assertEqual(self.run_kernel(kernel, "x=4,5", threads=2).stdout, "x is 4\nx is 5\n")
        self.refuses(kernel, "x=0,7 --out x=x.npy", "k.comp:5: assertion failed, in workgroup (1, 0, 0)")
        self.assertFalse(os.path.exists("x.npy"))
        self.assertEqual(self.run_kernel(kernel, "x=7 --debug off").stdout, "")
        self.refuses(SAXPY, "a=1 x=1 y=1,2 --debug bounds", "saxpy.comp:9: out-of-range read of 'x'")
        self.run_kernel(SAXPY, "a=1 x=1 y=1,2", status=1, says="x[1]", env={"WARPLINE_DEBUG": "bounds"})
        self.run_kernel(SAXPY, "", status=1, says="it takes off,", env={"WARPLINE_DEBUG": "1"})

    def test_profiles_and_traces(self):
        done = self.run_kernel(SAXPY, "a=1 x=1 y=1 --repeat 3 --profile --trace t.json")
        self.assertRegex(done.stdout, r"saxpy.comp +3 ")
        trace = json.loads(pathlib.Path("t.json").read_text())
        names = [event["name"] for event in (trace["traceEvents"] if "traceEvents" in trace else trace)]
        self.assertEqual(names.count("saxpy.comp"), 3)
        self.assertTrue(any(name.startswith("compile") for name in names))

    @unittest.skipIf(os.name == "nt", "Windows has no SIGTERM to end it with")
    def test_watches_from_a_broken_start(self):
        def edit(text, says):
            pathlib.Path("next").write_text(text)
            os.replace("next", "n.glsl")
            self.assertTrue(any(says in line for line in process.stderr), says)

        kernel = write_kernel('layout(binding = 0) buffer O { int o; };\n#include "n.glsl"', "o = N;")
        words = [BUILD / "warpline", "run", kernel, "--threads", "1", "--out", "o=o.npy", "--watch"]
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
            patience = threading.Timer(120, process.kill)
            patience.start()
            try:
                self.assertTrue(any("failed; watching" in line for line in process.stderr))
                edit("#define N 1", "done; watching")
                edit("#error oops", "n.glsl:1: ")
                self.assertEqual(np.load("o.npy"), 1)
                edit("#define N 2", "done; watching")
                self.assertEqual(np.load("o.npy"), 2)
            finally:
                patience.cancel()
                process.send_signal(signal.SIGTERM)
        self.assertEqual(process.returncode, 0)


if __name__ == "__main__":
    unittest.main()
