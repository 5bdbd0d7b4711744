"""Reads Clang's kernel-resource-usage remarks, and fails if a kernel of Windrow's spills."""

import re
import sys
from pathlib import Path

KERNEL = re.compile(r"Function Name: (\S+)")
SPILL = re.compile(r"([SV]GPRs Spill|ScratchSize \S+): (\d+)")


def main() -> int:
    kernel = ""
    checked: set[str] = set()
    spills: set[str] = set()
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        if name := KERNEL.search(line):
            kernel = name[1]
        elif (spill := SPILL.search(line)) and "windrow" in kernel:
            checked.add(kernel)
            if int(spill[2]) > 0:
                spills.add(f"{spill[0]} in {kernel}")
    print(*sorted(spills), f"{len(checked)} kernels checked, {len(spills)} spills", sep="\n")
    return 0 if checked and not spills else 1


if __name__ == "__main__":
    sys.exit(main())
