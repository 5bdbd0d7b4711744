"""extract_cpp.py FOLDER: writes each C++ block of the manual to a file for cpp_test.cpp."""

import shutil
import sys
from pathlib import Path

import manual

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    shutil.rmtree(folder, ignore_errors=True)
    for block in manual.blocks_in("cpp"):
        file = folder / f"{block.name}.inc"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f'#line {block.line} "{block.page}"\n{block.text}', encoding="utf-8")
    (folder / "stamp").touch()
