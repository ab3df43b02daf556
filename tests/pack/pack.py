#!/usr/bin/env python3
"""Packs a finished build, to test and time on a machine with no toolchain: pack.py BUILD ARCHIVE"""
import json
import pathlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
LARGEST_ARCHIVE = 50_000_000
PROGRAMS = ("warpline", "libwarpline*.so*", "example_*", "test_*", "peer_*")
SOURCES = ("demos", "docs", "shaders", "tests")  # which tests read
NEEDS_TOOLCHAIN = "consumers"  # a label

# These must match the other machine's kernel and drivers.
THEIRS = re.compile(r"lib(c|m|mvec|dl|rt|pthread|vulkan|EGL|GL\w*|OpenGL|cu\w+|nv\w+|warpline\w*)\.so")
# Drivers load these too, and may need newer ones than ours. Ours serve only where there is none.
SPARE = re.compile(r"lib(stdc\+\+|gcc_s|X\w+|xcb|bsd|md|z|udev|mpi|open-\w+|hwloc|event\S+)\.so")
LOADED_AT_RUN_TIME = ("libVkLayer_khronos_validation.so", "libopenblas.so.0", "libfftw3f_omp.so.3")
LAYER = pathlib.Path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")


def output_of(*words: object) -> str:
    return subprocess.run(list(map(str, words)), check=True, text=True, stdout=subprocess.PIPE).stdout


def copy_programs(build: pathlib.Path, to: pathlib.Path) -> list[pathlib.Path]:
    programs = [path for pattern in PROGRAMS for path in build.glob(pattern) if path.is_file()]
    for path in programs:
        if path.is_symlink():
            (to / path.name).symlink_to(path.readlink())
        else:
            output_of("strip", "-o", to / path.name, path)
    return programs


def copy_libraries(programs: list[pathlib.Path], root: pathlib.Path) -> None:
    installed = dict(re.findall(r"(\S+) \(.*64.*\) => (\S+)", output_of("/sbin/ldconfig", "-p")))
    libraries = {name: installed[name] for name in LOADED_AT_RUN_TIME}
    libraries.update(re.findall(r"(\S+) => (/\S+)", output_of("ldd", *programs, *libraries.values())))
    for name, path in libraries.items():
        if not THEIRS.match(name):
            shutil.copy(path, root / ("spare" if SPARE.match(name) else "lib") / name)
    layer = json.loads(LAYER.read_text())
    layer["layer"]["library_path"] = f"./{LOADED_AT_RUN_TIME[0]}"
    (root / "lib" / LAYER.name).write_text(json.dumps(layer))


def list_tests(build: pathlib.Path, root: pathlib.Path) -> str:
    """A line for each: its name, its program or script, and the folder that it runs in."""
    listed = output_of("ctest", "--test-dir", build, "--show-only=json-v1", "-LE", NEEDS_TOOLCHAIN)
    lines = []
    for test in json.loads(listed)["tests"]:
        path = pathlib.Path(test["command"][-1])
        inside = f"build/{path.name}" if path.parent == build else path.relative_to(SOURCE)
        folder = next(pathlib.Path(each["value"]) for each in test["properties"]
                      if each["name"] == "WORKING_DIRECTORY")
        if folder != build / "tests":  # one of its own, with its files
            shutil.copytree(folder, root / "build/tests" / folder.name)
        lines.append(f"{test['name']} {inside} build/{folder.relative_to(build)}\n")
    return "".join(lines)


def main(build: pathlib.Path, archive: pathlib.Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = pathlib.Path(folder, "warpline-pack")
        for name in ("build/tests", "lib", "spare"):
            (root / name).mkdir(parents=True)
        for name in SOURCES:
            shutil.copytree(SOURCE / name, root / name)
        for name in ("run-tests", "run-bench", "environment"):
            shutil.copy(HERE / name, root)
        copy_libraries(copy_programs(build, root / "build"), root)
        (root / "tests.txt").write_text(list_tests(build, root))
        with tarfile.open(archive, "w:xz", preset=3) as tar:
            tar.add(root, root.name)
    size = archive.stat().st_size
    print(f"{archive}: {size / 1e6:.1f} MB, {len(list(build.glob('peer_*')))} CUDA baselines")
    if size >= LARGEST_ARCHIVE:
        sys.exit(f"that is over {LARGEST_ARCHIVE / 1e6:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(pathlib.Path(word).resolve() for word in sys.argv[1:]))
