"""Reads objdump's Intel syntax. Data is whatever a vector or floating-point load brings in."""

import re
import subprocess

from taint import Instruction

VECTOR = re.compile(r"\b[xyz]mm(\d+)\b")
MASK = re.compile(r"\bk[0-7]\b")
GENERAL = re.compile(r"\b(?:(r\d+)[dwb]?|[re]?([abcd])[xlh]|[re]?([sd]i|[sb]p)l?)\b")
STACK = re.compile(r"\[(r[sb]p)(\+r\w+\*\d)?([+-]0x\w+)?\]")
BYTES = {"BYTE": 1, "WORD": 2, "DWORD": 4, "QWORD": 8, "XMMWORD": 16, "YMMWORD": 32, "ZMMWORD": 64}

BLIND_TO_DATA = re.compile(r"<(mem\w+|__stack_chk_fail)@|(load|store)_some")
COMPARES = re.compile(r"cmp$|test$|bt$|v?u?comis|vtestp|v?ptest$|k(or)?test")
KEEPS_FLAGS = re.compile(
    r"v|k|mov|lea|set|cmov|p|not|s[ah][lr]x|rorx|nop|xchg|cdq|cvt|\w+[ps][sd]$"
)
ONLY_WRITES = re.compile(
    r"v(?!fn?m|perm[it]2|pternlog)|k|mov(?![hl]p)|lea|pop|s[ah][lr]x|rorx|andn|cvt"
)


def registers(text):
    names = {f"v{number}" for number in VECTOR.findall(text)} | set(MASK.findall(text))
    return names | {"".join(parts) for parts in GENERAL.findall(text)}


def places(operand):
    """The registers, or the bytes of the stack, that an operand names."""
    slot = STACK.search(operand)
    if not slot or "PTR" not in operand:
        return registers(operand)
    start = int(slot[3] or "0", 16)
    size = BYTES.get(operand.split()[0], 8)
    return {(slot[1], start + byte) for byte in range(size)}


def parse(address, text):
    mnemonic, _, rest = text.partition(" ")
    operands = [part.strip() for part in rest.split("#")[0].split(",") if part.strip()]
    result = Instruction(address, text)
    if mnemonic[0] == "j":
        result.target = int(rest.split()[0], 16) if re.match(r" *[0-9a-f]+ <", rest) else None
        result.falls_through = result.decides = mnemonic != "jmp"
        result.reads = {"flags"}
    elif mnemonic == "call":
        result.is_call = result.loads_data = True
        result.writes = {"v0"}
        result.decides = not BLIND_TO_DATA.search(rest)
    elif mnemonic == "ret":
        result.falls_through = False
    elif operands and mnemonic not in ("push", "nop"):
        parse_operation(result, mnemonic, operands)
    return result


def parse_operation(result, mnemonic, operands):
    first, sources = operands[0], operands[1:]
    is_zeroing = "xor" in mnemonic and len(set(operands[-2:])) == 1
    if not is_zeroing:
        result.reads = set().union(*map(places, sources))
        if COMPARES.match(mnemonic) or not ONLY_WRITES.match(mnemonic) or "{k" in first:
            result.reads |= places(first)
    if re.match("cmov|set|adc|sbb", mnemonic):
        result.reads |= {"flags"}
    if COMPARES.match(mnemonic):
        result.writes = {"flags"}
    else:
        if "PTR" not in first or STACK.search(first):
            result.writes = places(first.split("{")[0])
        if not KEEPS_FLAGS.match(mnemonic):
            result.writes |= {"flags"}
    from_memory = any("[" in s and "[rip" not in s and not STACK.search(s) for s in sources)
    # A compiler short of registers keeps counts and pointers in vector registers too.
    is_integer = mnemonic in ("vmovd", "vmovq")
    result.loads_data = from_memory and not is_integer and bool(VECTOR.search(" ".join(operands)))


def kernels(objdump, program):
    """The code of each function that runs a stretch of elements, by its mangled name."""
    listing = subprocess.run(
        [objdump, "-d", "-M", "intel", "--no-show-raw-insn", program],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    for name, body in re.findall(r"^\w+ <(\S*run_stretch\S*)>:\n((?:.+\n)+)", listing, re.M):
        lines = re.findall(r"^ *(\w+):\t(.+)", body, re.M)
        yield name, [parse(int(address, 16), text) for address, text in lines]
