"""Installs Warpline, moves the installation, and builds users' programs and hosts against it."""
import shlex
import shutil
import sys
import unittest

import numpy as np
from consumers import KERNEL, PROJECT, ConsumerTest, build_project, run
from program import BUILD, SOURCE

KINDS = ("shared", "static")


@unittest.skipUnless(sys.platform == "linux", "reads ELF files and /proc")
class Installed(ConsumerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.libraries = next(cls.prefix.rglob("libwarpline.a")).parent
        cls.built = cls.folder / "built"
        build_project(cls.built, f"-DCMAKE_PREFIX_PATH={cls.prefix}")

    def kernels(self, count):
        """Files that differ in their text alone."""
        paths = [self.folder / f"halve{i}.comp" for i in range(count)]
        for path in paths:
            path.write_text(KERNEL.read_text() + f"const int unused = {len(paths)}{path.stem[5:]};\n")
        return paths

    def pkg_config(self, *words):
        path = {"PKG_CONFIG_PATH": str(self.libraries / "pkgconfig")}
        return shlex.split(run("pkg-config", *words, env=path))

    def test_only_the_api_leaves_each_library(self):
        for library in [*self.libraries.glob("*.a"), *self.libraries.glob("*.so")]:
            table = "--dynamic" if library.suffix == ".so" else "--extern-only"
            rows = [line.split() for line in run("nm", "-P", table, library).splitlines()]
            symbols = {row[0]: row[1] for row in rows if len(row) > 1}
            defined = [name for name, kind in symbols.items() if kind not in "Uwv"]
            self.assertGreater(len(defined), 10, library)
            self.assertEqual([n for n in defined if not n.startswith(("wpl_", "lgl_"))], [], library)
            self.assertEqual([n for n in symbols if n.startswith(("vk", "volk"))], [], library)

    def test_the_engine_links_neither_vulkan_nor_opengl(self):
        needed = run("readelf", "--dynamic", self.libraries / "libwarpline.so")
        self.assertNotRegex(needed, r"libvulkan|libGL|libEGL|libOpenGL|libepoxy|libglfw")

    def test_nothing_installed_names_the_checkout(self):
        for path in filter(lambda path: path.is_file(), self.prefix.rglob("*")):
            for folder in (SOURCE, BUILD):
                self.assertFalse(f"{folder}/".encode() in path.read_bytes(), path)

    def test_the_installed_program_runs_a_kernel_that_includes_the_glsl_library(self):
        program, values = self.prefix / "bin/warpline", self.folder / "values.npy"
        self.assertRegex(run("ldd", program), f"libwarpline.so[.0-9]* => {self.prefix}/")
        np.save(values, np.float32([1, 2, 3]))
        run(program, "run", *self.kernels(1), "--threads", 3, f"values={values}", "--out",
            f"values={values}")
        self.assertEqual(np.load(values).tolist(), [0.5, 1, 1.5])

    def test_c_and_cpp_by_find_package(self):
        for kind in KINDS:
            for program in (self.built / f"app_c_{kind}", self.built / f"cpp/app_cpp_{kind}"):
                run(program, KERNEL)
                self.assertEqual("libwarpline" in run("ldd", program), kind == "shared")

    def test_c_and_cpp_by_pkg_config(self):
        glsl = self.pkg_config("--variable=glsldir", "warpline")[0]
        run("glslangValidator", "-V", f"-I{glsl}", KERNEL, "-o", self.folder / "halve.spv")
        shared = [*self.pkg_config("--cflags", "--libs", "warpline"), f"-Wl,-rpath,{self.libraries}"]
        static = ["-l:libwarpline.a" if flag == "-lwarpline" else flag
                  for flag in self.pkg_config("--cflags", "--libs", "--static", "warpline")]
        for compiler, source in (("cc", "app.c"), ("c++", "cpp/app.cpp")):
            for flags in (shared, static):
                program = self.folder / "by_pkg_config"
                run(compiler, PROJECT / source, f"-I{self.built}/app_c_shared.kernels", *flags, "-o",
                    program)
                run(program, self.folder / "halve.spv")
                self.assertEqual("libwarpline" in run("ldd", program), flags is shared)

    def test_the_legacy_library_by_pkg_config(self):
        source, program = self.folder / "legacy.c", self.folder / "legacy"
        source.write_text("#include <warpline/legacy_gl.h>\n"
                          "int main(void) { return lgl_last_result() != LGL_OK; }\n")
        flags = self.pkg_config("--cflags", "--libs", "--static", "warpline_legacy_gl")
        run("cc", source, self.libraries / "libwarpline_legacy_gl.a", *flags,
            f"-Wl,-rpath,{self.libraries}", "-o", program)
        run(program)

    def test_hosts_with_libvulkan_or_their_own_volk(self):
        for kind in KINDS:
            run(self.built / f"hosts/libvulkan_{kind}")
            run(self.built / f"hosts/own_volk_{kind}")

    def test_a_host_with_its_own_glslang(self):
        for kind in KINDS:
            self.setUp()
            run(self.built / f"hosts/own_glslang_{kind}", *self.kernels(3))

    def test_a_host_that_loads_and_unloads_the_engine(self):
        for kind in KINDS:
            self.setUp()
            output = run(self.built / "hosts/plugin_host", self.built / f"hosts/libplugin_{kind}.so",
                         *self.kernels(8))
            rows = [line.split() for line in output.splitlines() if line[:1].isdigit()]
            loaded, files, threads, heap = np.array(rows, dtype=int).T
            self.assertEqual(loaded.tolist(), [0] * 8)
            self.assertEqual((files[-1], threads[-1]), (files[0], threads[0]))
            self.assertLess((heap[-1] - heap[1]) / 6, 64 * 1024)  # drivers leak a little too

    @unittest.skipUnless(shutil.which("localedef"), "needs localedef")
    def test_a_host_with_a_decimal_comma(self):
        run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE")
        for kind in KINDS:
            self.setUp()
            run(self.built / f"cpp/comma_locale_{kind}", KERNEL,
                env={"LOCPATH": str(self.folder), "LC_ALL": "de_DE"})


unittest.main()
