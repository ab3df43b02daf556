"""GLSL files, their includes, and the disk cache, which must never change a result."""
import ctypes
import os
import pathlib
import resource
import signal
import subprocess
import unittest

from program import BUILD, ProgramTest

KERNEL = '#version 450\n#include "n.glsl"\nlayout(local_size_x = N) in;\nvoid main() {}\n'
CACHE = pathlib.Path("deep/in/cache")
NO_DRIVER_CACHE = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}


class FileTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("src/k.comp", KERNEL)
        self.write("lib/n.glsl", "#define N 2")

    def write(self, path, text, encoding="utf-8"):
        pathlib.Path(path).parent.mkdir(exist_ok=True)
        pathlib.Path(path).write_bytes(text.encode(encoding))

    def assert_n(self, n, *words, **env):
        done = self.warpline("inspect", "src/k.comp", "-I", "lib", *words,
                             env={"WARPLINE_CACHE": str(CACHE), **env})
        self.assertIn(f"workgroup size {n} x", done.stdout)


class Files(FileTest):
    def test_reads_files_as_editors_save_them(self):
        self.write("src/k.comp", KERNEL.replace("n.glsl", "..\\lib\\n.glsl").replace("\n", "\r\n"), "utf-8-sig")
        self.write("lib/n.glsl", "// café\r#define N \\\r\n 3", "latin-1")
        self.assert_n(3)

    def test_says_why_a_file_cannot_be_read(self):
        self.write("src/n.glsl", "#define N 2", "utf-16")
        self.warpline("inspect", "src/k.comp", status=1, says="src/k.comp:2: 'src/n.glsl' is UTF-16")
        self.write("src/n.glsl", "\nint a = b;")
        self.warpline("inspect", "src/k.comp", status=1, says="src/n.glsl:2: 'b' : undeclared")
        self.write("src/k.comp", KERNEL, "utf-16-be")
        self.warpline("inspect", "src/k.comp", status=1, says="is UTF-16 text; save it as UTF-8")
        self.warpline("inspect", "src", status=1, says="cannot read 'src'")


class Cache(FileTest):
    def test_a_hit_writes_nothing(self):
        self.assert_n(2)
        entry, = CACHE.iterdir()
        before = entry.stat().st_ino
        self.assert_n(2)
        self.assertEqual([each.stat().st_ino for each in CACHE.iterdir()], [before])

    def test_sees_changed_and_newly_shadowing_includes_and_defines(self):
        self.assert_n(2)
        self.write("lib/n.glsl", "#define N 3")
        self.assert_n(3)
        self.write("src/n.glsl", "#define N M")
        self.assert_n(4, "-DM=4")
        self.assert_n(5, "-DM=5")

    def test_mends_damaged_entries(self):
        run = ("run", "src/k.comp", "-I", "lib", "--groups", 1)
        self.warpline(*run, env={"WARPLINE_CACHE": str(CACHE)})
        sound = {entry: entry.read_bytes() for entry in CACHE.iterdir()}
        for damage in (lambda data: b"", lambda data: data[:-9], lambda data: b"\xff" * len(data),
                       lambda data: data[:-60] + bytes([data[-60] ^ 1]) + data[-59:]):
            for entry, data in sound.items():
                entry.write_bytes(damage(data))
            self.warpline(*run, env={"WARPLINE_CACHE": str(CACHE)})
            for entry, data in sound.items():
                self.assertNotEqual(entry.read_bytes(), damage(data))

    def test_works_without_a_folder_it_can_write(self):
        self.assert_n(2, WARPLINE_CACHE="", XDG_CACHE_HOME=os.path.abspath("xdg"))
        self.assert_n(2, WARPLINE_CACHE="src/k.comp/cache")
        self.assertFalse(os.path.exists("xdg/warpline"))

    def test_drops_its_oldest_entries_and_no_other_file(self):
        CACHE.mkdir(parents=True)
        names = [f"{i:032x}.wpl" for i in range(5)] + ["thesis.wpl"]
        for age, name in enumerate(names):
            with open(CACHE / name, "wb") as file:
                file.truncate(60 << 20)
            os.utime(CACHE / name, (1e9 - age, 1e9 - age))
        self.assert_n(2)
        self.assertEqual([(CACHE / name).exists() for name in names], [True] * 3 + [False] * 2 + [True])

    def test_processes_share_a_folder(self):
        words = [BUILD / "warpline", "inspect", "src/k.comp", "-I", "lib"]
        environment = {**os.environ, "WARPLINE_CACHE": str(CACHE)}
        racers = [subprocess.Popen(words, env=environment, stdout=subprocess.PIPE) for _ in range(4)]
        for racer in racers:
            self.assertIn(b"workgroup size 2 x", racer.communicate()[0])
        self.assertEqual(len(list(CACHE.iterdir())), 1)


def obey_permissions():
    """Root gives up its right to write anywhere."""
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, ctypes.c_ulong(override_permissions), 0, 0, 0)


class FailingFolder(FileTest):
    def start(self, kernel="src/k.comp", **options):
        return subprocess.Popen([BUILD / "warpline", "inspect", kernel, "-I", "lib"],
                                env={**os.environ, "WARPLINE_CACHE": str(CACHE), **NO_DRIVER_CACHE},
                                stdout=subprocess.PIPE, **options)

    def inspect(self, **options):
        return self.start(**options).communicate()[0]

    def end_files_early(self, **options):
        """A write past 100 bytes kills the process or, with that signal ignored, fails as on a full
        disk. Drivers keep memory in files, so the limit starts once the kernel is being read."""
        os.mkfifo("pipe.comp")
        process = self.start("pipe.comp", **options)
        with open("pipe.comp", "w", encoding="utf-8") as pipe:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (100, 100))
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
            os.replace("src/k.comp", "pipe.comp")  # for any second reading
            pipe.write(KERNEL)
        output = process.communicate()[0]
        return process.returncode, output

    def test_read_only(self):
        self.assert_n(2)
        entry, = CACHE.iterdir()
        CACHE.chmod(0o500)
        self.addCleanup(CACHE.chmod, 0o700)
        if subprocess.run(["test", "-w", CACHE], preexec_fn=obey_permissions, check=False).returncode == 0:
            self.skipTest("this user can write anywhere")
        self.assertIn(b"size 2 x", self.inspect(preexec_fn=obey_permissions))
        self.write("lib/n.glsl", "#define N 3")
        self.assertIn(b"size 3 x", self.inspect(preexec_fn=obey_permissions))
        self.assertEqual(list(CACHE.iterdir()), [entry])

    def test_full(self):
        status, output = self.end_files_early(restore_signals=False)
        self.assertEqual((status, list(CACHE.iterdir())), (0, []))
        self.assertIn(b"size 2 x", output)

    def test_killed_in_the_middle_of_a_write(self):
        self.assertEqual(self.end_files_early()[0], -signal.SIGXFSZ)
        torn, = CACHE.iterdir()
        self.assertEqual((torn.stat().st_size, list(CACHE.glob("*.wpl"))), (100, []))
        self.assertIn(b"size 2 x", self.inspect(kernel="pipe.comp"))
        self.assertEqual(len(list(CACHE.glob("*.wpl"))), 1)


if __name__ == "__main__":
    unittest.main()
