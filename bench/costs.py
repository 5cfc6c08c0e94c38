"""The costs in src/base/costs.h beside what costs.c measures, on the manual's prose."""

import subprocess
from pathlib import Path

from harness import Table, duration, figure


def main() -> None:
    subprocess.run(["make", "-s", "-j2", "build/costs"], check=True)
    prose = b"".join(page.read_bytes() for page in sorted(Path("docs").glob("*.md")))
    output = subprocess.run("build/costs", input=prose, capture_output=True, check=True).stdout
    table = Table("Costs", ["Step", "Measured", "Predicted", "Ratio"])
    for line in output.decode().splitlines():
        step, measured, predicted = line.split("\t")
        table.row(step, duration(float(measured) / 1e9), duration(float(predicted) / 1e9),
                  figure(float(predicted) / float(measured)))


if __name__ == "__main__":
    main()
