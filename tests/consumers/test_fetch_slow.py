"""Builds users' programs with Warpline as a subproject, fetched from a local git URL."""
import shutil
import unittest

from consumers import KERNEL, ConsumerTest, build_project, run
from program import SOURCE


class Fetched(ConsumerTest):
    def make_repository(self):
        """Of the files as they are now, committed or not."""
        repository = self.folder / "warpline"
        shutil.copytree(SOURCE, repository, ignore=lambda folder, names: [
            name for name in names if name.startswith((".", "build")) and folder == str(SOURCE)])
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com",
               "-c", "commit.gpgsign=false"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--message=Everything")
        return repository.as_uri()

    def test_with_and_without_the_glsl_compiler(self):
        built = self.folder / "built"
        programs = [built / f"{name}_{kind}" for name in ("app_c", "cpp/app_cpp")
                    for kind in ("shared", "static")]
        build_project(built, f"-DWARPLINE_GIT_URL={self.make_repository()}")
        for program in programs:
            run(program, KERNEL)
        subproject = built / "_deps/warpline-build"
        self.assertEqual([name for name in ("demos", "tests", "legacy_gl")
                          if (subproject / name).exists()], [])

        build_project(built, "-DWARPLINE_RUNTIME_GLSL=OFF", "-DWARPLINE_WERROR=ON")
        self.setUp()
        for program in programs:
            run(program)
            self.assertIn("-DWARPLINE_RUNTIME_GLSL=ON", run(program, KERNEL, status=1))
        self.assertNotIn("glslang_shader_parse", run("nm", built / "app_c_static"))


unittest.main()
