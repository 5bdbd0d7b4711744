"""console_test.py WINDROW: runs the commands of the `console` blocks, and compares their output."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import manual

COMMAND = Path(sys.argv[1]).resolve()


def steady(output: str) -> str:
    """Without the figures that depend on the machine."""
    return re.sub(r"^(Device|Time) .*", r"\1", output, flags=re.MULTILINE)


def run(line: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(folder, "build/bin")
        programs.mkdir(parents=True)
        (programs / "windrow").symlink_to(COMMAND)
        environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}
        return subprocess.run(
            line,
            shell=True,
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )


class Console(unittest.TestCase):
    def test_commands_succeed_and_print_what_is_shown(self) -> None:
        blocks = manual.blocks_in("console")
        self.assertTrue(blocks)
        for block in blocks:
            before, *sessions = re.split(r"^\$ ", block.text, flags=re.MULTILINE)
            self.assertEqual(before, "", f"{block} must begin with a prompt")
            for session in sessions:
                line, _, shown = session.partition("\n")
                with self.subTest(f"{block}: {line}"):
                    result = run(line)
                    self.assertEqual(result.returncode, 0, result.stderr)
                    if shown:
                        self.assertEqual(steady(result.stdout), steady(shown))

    def test_the_page_and_the_help_have_the_same_options(self) -> None:
        def options(text: str) -> set[str]:
            return set(re.findall(r"--[a-z][a-z-]+", text))

        commands = "", "multiply", "solve", "info", "bench"
        helps = "".join(run(f"windrow {command} --help").stdout for command in commands)
        self.assertEqual(options(manual.read(manual.ROOT / "docs/command-line.md")), options(helps))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
