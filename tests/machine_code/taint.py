"""Follows a kernel's data through its machine code, to find the branches that depend on it."""

from dataclasses import dataclass, field


@dataclass
class Instruction:
    address: int
    text: str
    reads: set = field(default_factory=set)
    writes: set = field(default_factory=set)
    loads_data: bool = False
    target: int | None = None
    falls_through: bool = True
    is_call: bool = False
    # A conditional jump or exit, or a call, whose callee might branch on what it reads.
    decides: bool = False


def data_dependent_branches(code):
    """The instructions that decide by data, on any path through the code."""
    index_of = {instruction.address: i for i, instruction in enumerate(code)}
    tainted_before = {0: frozenset()}
    pending = [0]
    while pending:
        i = pending.pop()
        instruction, tainted = code[i], tainted_before[i]
        if instruction.loads_data or tainted & instruction.reads:
            tainted = tainted | instruction.writes
        else:
            tainted = tainted - instruction.writes
        successors = [i + 1] if instruction.falls_through and i + 1 < len(code) else []
        if instruction.target in index_of:
            successors.append(index_of[instruction.target])
        for successor in successors:
            known = tainted_before.get(successor)
            if known is None or not tainted <= known:
                tainted_before[successor] = tainted | (known or frozenset())
                pending.append(successor)
    return [
        code[i]
        for i, tainted in sorted(tainted_before.items())
        if code[i].decides and (code[i].loads_data or tainted & code[i].reads)
    ]


def leads_to_call(code, branch):
    """Whether an instruction is a call, or a branch with a call as the next decision on one side."""
    index_of = {instruction.address: i for i, instruction in enumerate(code)}
    starts = (index_of[branch.address] + 1, index_of.get(branch.target, len(code)))
    following = (next((each for each in code[start:] if each.decides), branch) for start in starts)
    return branch.is_call or any(each.is_call for each in following)
