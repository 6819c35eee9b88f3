"""Reads cuobjdump's listing of NVIDIA's machine code. Data is whatever a global load brings in."""

import re
import subprocess

from taint import Instruction

REGISTER = re.compile(r"\b(U?[RP])(\d+)(\.64)?")


def registers(text, count=1):
    """A 64-bit operand is a pair of registers."""
    return {
        (kind, int(number) + i)
        for kind, number, pair in REGISTER.findall(text)
        for i in range(1 if "P" in kind else 2 if pair else count)
    }


def parse(address, text):
    guard, opcode, rest = re.match(r"(@\S+ )?(\S+) ?(.*)", text).groups("")
    result = Instruction(address, text, reads=registers(guard))
    if re.match("BRA|BRX|EXIT|CALL|RET", opcode):
        target = re.search(r"0x\w+$", rest)
        result.is_call = result.loads_data = opcode.startswith("CALL")
        result.target = int(target[0], 16) if target and not result.is_call else None
        result.reads |= registers(rest)
        result.decides = True
        result.falls_through = bool(result.reads) or result.loads_data
    elif not opcode.startswith("ST"):
        # The first operand is a result, and so are the predicates that follow it at once.
        written, sources = re.match(r"([^,]*(?:, U?P\w+)*)(.*)", rest).groups()
        is_double = re.match("D(FMA|MUL|ADD|SETP)", opcode)
        size = 4 if ".128" in opcode else 2 if is_double or re.search(r"\.64|WIDE", opcode) else 1
        result.writes = registers(written, size)
        result.reads |= registers(sources, 2 if is_double else 1)
        if guard:
            result.reads |= result.writes
        if opcode.startswith("PLOP3"):
            result.reads |= registers(written.split(",", 2)[2])
            result.writes = registers(",".join(written.split(",")[:2]))
        result.loads_data = bool(re.match(r"LDG|LDL|LD\b", opcode))
    return result


def kernels(cuobjdump, program):
    """The code of each kernel that gives an element to each thread, by its mangled name."""
    listing = subprocess.run(
        [cuobjdump, "-sass", program], capture_output=True, text=True, check=True
    ).stdout
    for function in listing.split("Function : ")[1:]:
        name = function.split()[0]
        if "ElementKernel" in name:
            lines = re.findall(r"/\*([0-9a-f]{4,})\*/ +(.+?) *;", function)
            yield name, [parse(int(address, 16), text) for address, text in lines]
