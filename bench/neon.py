"""Model the hottest loop of each NEON kernel with llvm-mca, and print a Markdown table.

Run from the repository's root, with Debian's llvm-19: python3 bench/neon.py [ROUTINE-REGEXP]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator

CPUS = ["neoverse-n1", "neoverse-v2", "apple-m1"]
HOT = "fold|matMul|combine|^exp|^softmax(Lanes)?$|^read"
ITERATIONS = 200

Listing = list[tuple[int, str]]  # addresses and instructions


def output(*command: str, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def routines() -> Iterator[tuple[str, Listing]]:
    """The NEON routines as the linker wrote them, in the syntax that llvm-mca reads."""
    with tempfile.TemporaryDirectory() as folder:
        binary = os.path.join(folder, "kernel")
        output("env", "GOOS=linux", "GOARCH=arm64", "go", "test", "-c", "-o", binary, "./kernel")
        text = output("llvm-objdump-19", "-d", "--no-show-raw-insn", binary)
    for name, body in re.findall(r"/kernel\.(\w+)NEON(?:\.abi0)>:\n(.*?)\n\n", text, re.DOTALL):
        yield name, [(int(at, 16), op.strip()) for at, op in re.findall(r"(\w+):\s+([^<\n]+)", body)]


def straight_loops(listing: Listing) -> Iterator[list[str]]:
    """The bodies of the loops that hold no other loop, with their branch targets replaced."""
    targets = {at: int(m[1], 16) for at, op in listing if (m := re.match(r"(?:b|b\.\w+|[ct]bn?z)\s.*0x(\w+)$", op))}
    loops = [(start, end) for end, start in targets.items() if start <= end]
    for start, end in loops:
        if not any(start <= inner < end for _, inner in loops):
            yield [re.sub(r"0x\w+$", ".", op) if at in targets else op for at, op in listing if start <= at <= end]


def multiplies(body: list[str]) -> int:
    return sum(bool(re.match(r"(fmla|fmls|fmul)\s+v", op)) for op in body)


def model(body: list[str], cpu: str) -> tuple[float, float]:
    """Cycles for one pass of a loop, and the fewest that its busiest unit allows."""
    flags = ["-mtriple=aarch64", f"-mcpu={cpu}", f"-iterations={ITERATIONS}", "-json"]
    summary = json.loads(output("llvm-mca-19", *flags, stdin="\n".join(body)))["CodeRegions"][0]["SummaryView"]
    return summary["TotalCycles"] / ITERATIONS, summary["BlockRThroughput"]


def main() -> None:
    wanted = sys.argv[1] if len(sys.argv) > 1 else HOT
    multiply_cycles = {cpu: model(["fmla v0.2d, v1.2d, v2.2d"], cpu)[1] for cpu in CPUS}
    print("| Routine | Instructions | Multiplies |", " | ".join(CPUS), "|")
    print("| --- " * (3 + len(CPUS)) + "|")
    for name, listing in routines():
        if not re.search(wanted, name):
            continue
        body = max(straight_loops(listing), key=lambda body: (multiplies(body), len(body)))
        cells = [name, str(len(body)), str(multiplies(body))]
        for cpu in CPUS:
            cycles, fewest = model(body, cpu)
            cells.append(
                f"{cycles:.1f} / {fewest / cycles:.0%} / {multiplies(body) * multiply_cycles[cpu] / cycles:.0%}"
            )
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
