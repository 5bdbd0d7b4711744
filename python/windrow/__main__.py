"""Starts the `windrow` command, which a wheel carries beside this file."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    program = Path(__file__).with_name("windrow")
    if not program.is_file():
        sys.exit(
            "windrow: this package was built without the command. Install libarchive's and zlib's "
            "headers, and then install it again with -Ccmake.define.WINDROW_IO=ON "
            "-Ccmake.define.WINDROW_CLI=ON"
        )
    # Python ignores these, and the command would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["windrow", *sys.argv[1:]])


if __name__ == "__main__":
    main()
