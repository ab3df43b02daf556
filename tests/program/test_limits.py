"""The limits of docs/limits.md: at each the input is read, and past it refused, in little memory."""
import os
import pathlib
import resource
import struct
import subprocess
import unittest

from program import BUILD, ProgramTest

MEMORY_CAP = 768 << 20
MOST_RESIDENT = 400 << 20
CPU_SECONDS = 20
# AddressSanitizer reserves terabytes, so there the inputs run without the cap.
CAPPED = b"__asan_init" not in (BUILD / "warpline").read_bytes()
VERSION, MAIN = "#version 450\n", "void main() {}\n"
BANNER = "%%MatrixMarket matrix "


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if CAPPED:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def npy(descr="'<f4'", shape=(1,), padding=0, data=bytes(4)):
    header = f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}{' ' * padding}\n"
    return b"\x93NUMPY\2\0" + struct.pack("<I", len(header)) + header.encode() + data


def nested(levels):
    return "[('a', " * levels + "'<f4'" + ")]" * levels


def fields(count, descr="'|u1'"):
    return "[" + "".join(f"('f{i}', {descr})," for i in range(count)) + "]"


class Limits(ProgramTest):
    def attempt(self, name, contents, words, says):
        """Runs on the file, and expects success where `says` is None."""
        pathlib.Path(name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        few_stacks = {"OMP_NUM_THREADS": "2", "LP_NUM_THREADS": "2"}
        with subprocess.Popen([BUILD / "warpline", *words], preexec_fn=cap, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                              env={**os.environ, **few_stacks}) as process:
            message = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), 0 if says is None else 1, message)
        self.assertIn(says or "", message)
        if CAPPED:
            self.assertLess(usage.ru_maxrss << 10, MOST_RESIDENT)

    def array(self, contents, says=None):
        self.attempt("a.npy", contents, ["op", "sum", "a.npy", "-o", "sum.npy"], says)

    def kernel(self, text, says=None):
        self.attempt("k.comp", VERSION + text + MAIN, ["inspect", "k.comp"], says)

    def test_npy(self):
        self.array(npy(shape=(1,) * 32, padding=(1 << 20) - 200))
        self.array(npy(padding=1 << 20), "longer than 1 MiB")
        self.array(npy(shape=(1,) * 33), "more than 32 dimensions")
        self.array(npy(shape=(1 << 40,)), "cut short")
        self.array(npy(shape=(1 << 62, 1 << 62)), "cut short")

    def test_npy_records(self):
        read = "holds records"  # which `op` then has no use for
        self.array(npy(nested(16)), read)
        self.array(npy(nested(17)), "more than 16 levels")
        self.array(npy(nested(100_000)), "damaged")
        self.array(npy(fields(4096), data=bytes(4096)), read)
        self.array(npy(fields(4097)), "4096 fields")
        self.array(npy(f"[('{'n' * 128}', '<f4')]"), "longer than 127 bytes")
        self.array(npy("'|V-1'", (0,)), "dtype '|V-1'")
        self.array(npy(f"'|V{(1 << 64) - 1}'", (0,)), "impossibly large")

    def test_empty_fields_take_no_time(self):
        descr = "[('a', '|u1'), " + fields(4095, "'>f4', (0,)")[1:]
        self.array(npy(descr, (1 << 25,), data=bytes(1 << 25)), "holds records")

    def test_matrix_market(self):
        pathlib.Path("b.npy").write_bytes(npy())
        for text, says in [(f"coordinate real general\n{1 << 24} {1 << 24} 0\n", "b.npy"),
                           (f"coordinate real general\n{(1 << 24) + 1} 1 1\n1 1 1\n", "absurdly large"),
                           (f"coordinate real general\n9 9 {(1 << 30) + 1}\n", "out of the range"),
                           (f"coordinate real general\n{1 << 30} {1 << 30} {1 << 30}\n", "truncated"),
                           ("array real general\n32768 32769\n", "more than the 1073741824"),
                           (f"array real general\n%{'c' * 10**6}\n1 1\n{'0' * 1023}1\n", None),
                           (f"array real general\n1 1\n{'0' * 1024}1\n", "longer than 1024")]:
            self.attempt("a.mtx", BANNER + text, ["op", "cg", "a.mtx", "b.npy", "-o", "x.npy"], says)

    def test_y4m(self):
        words = ["demo", "video", "--headless", "--input", "a.y4m", "--output", "b.y4m"]
        self.attempt("a.y4m", "YUV4MPEG2 W16385 H2\n", words, "from 1 to 16384")
        self.attempt("a.y4m", f"YUV4MPEG2 W2 H2 X{'x' * 1006}\n", words, "over 1023 bytes")

    def test_depth_of_includes(self):
        for depth in range(1, 65):
            pathlib.Path(f"{depth}").write_text(f'#include "{depth - 1}"\n')
        pathlib.Path("0").write_text("\n")
        self.kernel('#include "63"\n')
        self.kernel('#include "64"\n', "more than 64 deep")

    def test_number_and_size_of_includes(self):
        pathlib.Path("empty").write_text("\n")
        self.kernel('#include "empty"\n' * 4096)
        self.kernel('#include "empty"\n' * 4097, "more than 4096 includes")
        pathlib.Path("large").write_text("//" + "x" * (1 << 20))
        self.kernel('#include "large"\n' * 17, "larger than 16 MiB")
        pathlib.Path("guarded").write_text("#pragma once\n//" + "x" * (8 << 20))
        self.kernel('#include "guarded"\n' * 4000, "more than 128 MiB")
        self.attempt("k.comp", bytes((64 << 20) + 1), ["inspect", "k.comp"], "too large")


if __name__ == "__main__":
    unittest.main()
