"""The .npy files that NumPy writes, and some that it would not."""
import io
import pathlib
import struct
import unittest

import numpy as np
from program import ProgramTest

# One run passes many files through, since a kernel need not touch what it declares.
RECORD = np.dtype([("né'", ">f8"), ("a", ">i4", (2, 3)), ("inner", [("b", ">f4"), ("c", "<u4")], 2)])
BLOCKS = {"f4": "float v[]", "i4": "int v[]", "u4": "uint v[]", "f8": "double v[]",
          "c8": "vec2 v[]", "b1": "bool v[]", "V48": "Record v[]"}


def header_only(text, version=b"\1\0"):
    return b"\x93NUMPY" + version + struct.pack("<H", len(text)) + text.encode()


class Npy(ProgramTest):
    def pass_through(self, files, **expected):
        """`files` holds a dtype's code and a file's bytes for each argument."""
        source = "#version 450\nstruct Inner { float b; uint c; };\n" \
                 "struct Record { Inner inner[2]; int a[2][3]; };\nvoid main() {}\n"
        words = []
        for i, (code, contents) in enumerate(files):
            source += f"layout(binding = {i}) buffer B{i} {{ {BLOCKS[code]}; }} b{i};\n"
            pathlib.Path(f"{i}.npy").write_bytes(contents)
            words += [f"b{i}={i}.npy", "--out", f"b{i}={i}.out"]
        pathlib.Path("k.comp").write_text(source)
        self.warpline("run", "k.comp", "--groups", 1, *words, **expected)

    def test_reads_every_version_order_and_shape(self):
        random = np.random.default_rng(1)
        records = np.zeros((3, 2), RECORD)
        for field in (records["né'"], records["a"], records["inner"]["b"], records["inner"]["c"]):
            field[...] = random.integers(0, 999, field.shape)
        arrays = [random.integers(0, 999, shape).astype(dtype, order=order)
                  for shape in ((7,), (35, 40), (2, 3, 4, 5), (0, 3)) for order in "CF"
                  for dtype in ("<f4", ">i4", ">c8")]
        arrays += [np.array(7, ">u4"), np.array([True, False]), records, records.T, records[:0]]
        files = []
        for i, values in enumerate(arrays):
            file = io.BytesIO()
            np.lib.format.write_array(file, values, version=(i % 3 + 1, 0))
            files.append((values.dtype.str[1:], file.getvalue()))
        self.pass_through(files)
        for i, values in enumerate(arrays):
            saved = np.load(f"{i}.out")
            self.assertEqual((saved.dtype, saved.shape), (values.dtype.newbyteorder("<"), values.shape))
            np.testing.assert_array_equal(saved, values.astype(saved.dtype))

    def test_refuses_damaged_files_before_allocating(self):
        def header(descr, shape):
            return header_only(f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}")

        for contents, says in (
                (b"", "not a .npy file"),
                (b"PK\3\4 and so on", ".npz archive"),
                (header_only("{}", b"\4\0"), "version 4"),
                (b"\x93NUMPY\2\0\xff\xff\xff\xff", "longer than 1 MiB"),
                (header_only("{'descr': '<f4"), "not a Python dictionary"),
                (header("'<f4'", (4,)) + bytes(15), "cut short"),
                (header("'<f4'", (2**40, 2**40)), "cut short"),
                (header("'<f4'", (-1,)), "other than sizes"),
                (header("'<f4'", (1,) * 33), "more than 32 dimensions"),
                (header([("a", "<f4", (2**62,))], (0,)), "impossibly large"),
                (header("'|O'", (1,)), "Python objects")):
            self.pass_through([("f4", contents)], status=1, says=says)


if __name__ == "__main__":
    unittest.main()
