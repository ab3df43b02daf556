"""extract.py FOLDER PAGE...: turns the pages' C and GLSL blocks into FOLDER/blocks.c and kernels.

A C block is statements that may use `gpu` and `stream`, or a program with a main(void). A GLSL
block is a kernel; if a line `// NAME.comp` is among its first two, C blocks can load it by that name.
"""
import json
import pathlib
import re
import sys

BLOCK = re.compile(r"^```(c|glsl)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NAMED = re.compile(r"(?:.*\n)?// (\w+\.comp)\b")


def c_function(name: str, page: pathlib.Path, line: int, code: str) -> str:
    placed = f"#line {line} {json.dumps(page.as_posix())}\n{code}"
    if "int main(" in code:
        return f"#define main {name}\nstatic int main(void);\n{placed}#undef main\n"
    return f"static int {name}(void) {{\n{placed}return 0;\n}}\n"


def main(folder: pathlib.Path, pages: list[pathlib.Path]) -> None:
    folder.mkdir(exist_ok=True)
    functions, rows = [], []
    for page in pages:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            language, code = block.groups()
            line = text.count("\n", 0, block.start(2)) + 1
            name, place = f"block_{len(rows)}", json.dumps(f"{page.name}:{line}")
            if language == "c":
                functions.append(c_function(name, page, line, code))
                rows.append(f"    {{{place}, {name}, NULL}},\n")
            else:
                named = NAMED.match(code)
                kernel = named[1] if named else f"{name}.comp"
                (folder / kernel).write_text(code, encoding="utf-8")
                rows.append(f'    {{{place}, NULL, "{kernel}"}},\n')
    (folder / "blocks.c").write_text(
        '/* NOLINTBEGIN: examples are written to be short. */\n#include "docs/blocks.h"\n\n'
        f'{"".join(functions)}\nconst doc_block doc_blocks[] = {{\n{"".join(rows)}}};\n'
        "const size_t doc_block_count = WPL_COUNT(doc_blocks);\n/* NOLINTEND */\n", encoding="utf-8")


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]), [pathlib.Path(page) for page in sys.argv[2:]])
