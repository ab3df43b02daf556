#!/usr/bin/env python3
"""Compiles the libraries, the program and the examples for Windows, without linking them.

usage: .ci/portability.py BUILD [PART_OF_PATH...]

BUILD is a finished native build, which supplies the flags and the generated headers.
"""
import concurrent.futures
import json
import os
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

SOURCE = pathlib.Path(__file__).resolve().parents[1]
FOLDERS = ("engine", "legacy_gl", "demos")

# Only these of the system's headers are the same on Windows. The others must stay out of sight.
PORTABLE_HEADERS = ("GLFW", "KHR", "EGL", "cglm", "epoxy", "glslang", "spirv-tools", "vk_video",
                    "vulkan", "jansson*.h", "popt.h", "volk.[ch]", "xxhash.h")
SYSTEM_HEADERS = pathlib.Path("/usr/include")

# _UCRT picks the C runtime that MSYS2 and Visual Studio use. Debian's default is that of 1998.
# Two warnings are false here: MinGW's isnan() narrows, and GCC knows only the old printf.
MINGW = ["-c", "-O0", "-o", os.devnull, "-D_UCRT", "-Werror", "-Wno-float-conversion",
         "-Wformat=0"]

# What MinGW accepts and MSVC does not, beyond what -Wpedantic and -Wvla report.
NOT_IN_MSVC = {
    r"#include <(unistd|dirent|dlfcn|pthread|strings|poll|fcntl|sched|libgen|getopt|sys/\w+)\.h>":
        "POSIX belongs in a platform file",
    r'"/(proc|sys|dev|tmp)/': "such a path belongs in a platform file",
    r"\b(__builtin_\w+|__int128|__typeof__|__asm__|ssize_t)\b": "MSVC has no such extension",
    r"<(complex|tgmath|threads)\.h>|\b(_Complex|aligned_alloc|max_align_t)\b":
        "MSVC lacks this part of C11",
    r"\w\[(static|const|restrict) ": "MSVC takes no qualifier in an array's brackets",
    r"[\d.]f? / 0(\.0*f?)?[,;)]": "MSVC refuses a constant division by zero",
    r"\b(complex|DOMAIN|SING|OVERFLOW|UNDERFLOW|environ)\b|\b(min|max)\(":
        "this name is a macro in Microsoft's C library",
    r"pragma omp.*\b(collapse|simd|task|taskloop|(min|max) ?:|atomic \w)": "MSVC has OpenMP 2.0",
    r"pragma omp parallel for.*\n\s*for \((size_t|uint|unsigned)":
        "OpenMP 2.0 needs a signed index",
}
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|\'(?:\\.|[^\'\\])+\'|"(?:\\.|[^"\\\n])*"', re.S)


def keep_code(match: re.Match) -> str:
    """Of a comment only its line breaks, and of a string only a leading folder."""
    path = re.match(r'"/\w+/', match[0])
    return path[0] if path else "\n" * match[0].count("\n")


def find_unportable(path: pathlib.Path) -> str:
    code = COMMENT_OR_STRING.sub(keep_code, path.read_text())
    found = [(code.count("\n", 0, match.start()) + 1, match[0], reason)
             for pattern, reason in NOT_IN_MSVC.items() for match in re.finditer(pattern, code)]
    return "".join(f"{path}:{line}: {text}: {reason}\n" for line, text, reason in found)


def compile_for_windows(entry: dict, headers: str) -> str:
    words = re.findall(r"-isystem \S+|(?<= )-(?:[DIW]|std=|fopenmp)\S*", entry["command"])
    flags = shlex.split(" ".join(words))
    done = subprocess.run(["x86_64-w64-mingw32-gcc", *flags, *MINGW, "-isystem", headers, entry["file"]],
                          text=True, cwd=entry["directory"], capture_output=True, check=False)
    return done.stderr if done.returncode else ""


def main(build: str, *parts: str) -> int:
    files = {path for folder in FOLDERS for path in (SOURCE / folder).rglob("*.[ch]")
             if not parts or any(part in str(path) for part in parts)}
    entries = {pathlib.Path(entry["file"]): entry for entry in
               json.loads(pathlib.Path(build, "compile_commands.json").read_text())}
    sources = sorted(path for path in files if path.suffix == ".c")
    faults = [f"{path}: no target compiles it\n" for path in sources if path not in entries]
    faults += [find_unportable(path) for path in sorted(files) if path.stem != "platform"]
    with tempfile.TemporaryDirectory() as headers, \
            concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        for pattern in PORTABLE_HEADERS:
            for header in SYSTEM_HEADERS.glob(pattern):
                pathlib.Path(headers, header.name).symlink_to(header)
        faults += pool.map(lambda path: compile_for_windows(entries[path], headers),
                           [path for path in sources if path in entries])
    print("".join(faults), end="")
    print(f"compiled {len(sources)} sources for Windows")
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
