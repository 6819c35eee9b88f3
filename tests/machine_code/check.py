"""Checks that a program's flattened kernels without flow.loop have no branch that depends on data.

Usage: check.py x86|sass DISASSEMBLER PROGRAM
"""

import re
import shutil
import sys

import sass
import x86
from taint import data_dependent_branches, leads_to_call

SKIPPED = 77

# PiecewisePolynomial and the synthetic kernels have loops, but of one length for all elements.
LOOP_FREE = [
    "6Minmod", "7VanLeer", "18MonotonizedCentral", "8Superbee", "4Hllc", "15EquationOfState",
    "19PiecewisePolynomial", "10Activation", "8LikeArms", "10UnlikeArms",
]  # fmt: skip

# sin and cos call a function for huge angles.
WITH_ANGLES = ["10UnlikeArms"]

FLATTENED = r"10Flattening.*?8BlendingE0"
# These do branch on their data, so a check that finds nothing in them is blind.
BRANCHING = r"9Branching|10Flattening.*?8BlendingE2"


def main(machine, disassembler, program):
    if not shutil.which(disassembler):
        print("Skipped: there is no disassembler")
        return SKIPPED
    kernels = list({"x86": x86, "sass": sass}[machine].kernels(disassembler, program))

    def branches(kernel, control):
        codes = [code for name, code in kernels if kernel in name and re.search(control, name)]
        if not codes:
            sys.exit(f"{kernel} is not in {program}")
        return [
            branch
            for code in codes
            for branch in data_dependent_branches(code)
            if not (kernel in WITH_ANGLES and leads_to_call(code, branch))
        ]

    failed = False
    for kernel in ("4Hllc", "15EquationOfState", "10Activation"):
        if not branches(kernel, BRANCHING):
            print(f"{kernel}: the check missed the branches of the other strategies")
            failed = True
    for kernel in LOOP_FREE:
        found = branches(kernel, FLATTENED)
        print(f"{kernel.lstrip('0123456789')}: {len(found)} data-dependent branches")
        for branch in found:
            print(f"  {branch.address:x}: {branch.text}")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
