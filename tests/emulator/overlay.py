"""Writes copies of the installed CUB headers that a C++ compiler can build and run.

Inline PTX becomes calls into emulator/ptx.hpp; PTX with no translation ends the process if it is
reached. The output is NVIDIA's code and belongs in the build directory only.
"""

import argparse
import re
import shutil
from pathlib import Path

EMULATOR = "::cumetrics::emulator"
PTX = f"{EMULATOR}::ptx"
ASM = re.compile(r"\basm(?:\s+volatile)?\s*\(")
OPERAND = re.compile(r'"[=+]?[rlfdhc]"\s*\(')
NVCC_ONLY = "#if _CCCL_HAS_CUDA_COMPILER() && !_CCCL_COMPILER(NVRTC)"

# Each warp operation costs 32 context switches, and these functions of util_ptx.cuh make one for
# every word or bit. Each is given a first statement that does the same in one operation. A pattern
# that another version of CUB does not match costs only speed.
SEGMENT = "(32 - LOGICAL_WARP_THREADS) << 8"
SHORTCUTS = {
    r"T ShuffleUp\(T input, int src_offset, int first_thread, unsigned int member_mask\)": (
        f"{PTX}::shift({PTX}::Direction::up, input, src_offset, first_thread | {SEGMENT},"
        " member_mask)"
    ),
    r"T ShuffleDown\(T input, int src_offset, int last_thread, unsigned int member_mask\)": (
        f"{PTX}::shift({PTX}::Direction::down, input, src_offset, last_thread | {SEGMENT},"
        " member_mask)"
    ),
    r"T ShuffleIndex\(T input, int src_lane, unsigned int member_mask\)": (
        "__shfl_sync(member_mask, input, src_lane, LOGICAL_WARP_THREADS)"
    ),
    r"match_any\(unsigned int label\)(?=\s*\{\s*unsigned int retval;)": (
        f"{EMULATOR}::warp_match(~0U, {PTX}::bit_field(label, 0, LABEL_BITS))"
    ),
}


def end_of_parentheses(text: str, opening: int) -> int:
    """The index just past the parenthesis that closes the one at `opening`."""
    depth = 0
    quoted = False
    for index in range(opening, len(text)):
        character = text[index]
        if character == '"':
            quoted = not quoted
        elif not quoted and character in "()":
            depth += 1 if character == "(" else -1
            if depth == 0:
                return index + 1
    raise ValueError(f"unbalanced parentheses in {text[opening : opening + 80]!r}")


def translate(statement: str) -> str:
    """A C++ expression with the effect of one asm statement."""
    starts = [match.end() - 1 for match in OPERAND.finditer(statement)]
    operands = [statement[start : end_of_parentheses(statement, start)] for start in starts]
    if shuffle := re.search(r"shfl\.sync\.(up|down)", statement):
        function = "shift_and_add" if "add." in statement else "shift"
        arguments = ", ".join([f"{PTX}::Direction::{shuffle[1]}", *operands[1:4], operands[-1]])
        return f"{operands[0]} = {PTX}::{function}({arguments})"
    # These sit in macros, and CUB names their operands alike throughout.
    if re.search(r'("|  )ld\.', statement):
        return f"{PTX}::load(ptr, retval)"
    if re.search(r'("|  )st\.', statement):
        return f"{PTX}::store(ptr, val)"
    if '"exit;"' in statement:
        return f"{EMULATOR}::exit_thread()"
    if "vote.ballot" in statement:
        return f"{operands[0]} = {PTX}::agreeing_lanes({operands[1]} & {operands[2]})"
    for instruction, function in (
        ('"bfe.u32', "bit_field"),
        ('"shl.b32', "shift_left"),
        ('"shr.b32', "shift_right"),
    ):
        if instruction in statement:
            return f"{operands[0]} = {PTX}::{function}({', '.join(operands[1:])})"
    return f'{EMULATOR}::fail("reached PTX that overlay.py does not translate")'


def rewrite(text: str) -> str:
    """The header without PTX, and with the host code that it keeps for nvcc."""
    for match in reversed(list(ASM.finditer(text))):
        end = end_of_parentheses(text, match.end() - 1)
        text = f"{text[: match.start()]}({translate(text[match.start() : end])}){text[end:]}"
    for signature, result in SHORTCUTS.items():
        text = re.sub(signature + r"\s*\{", rf"\g<0> return {result};", text)
    return text.replace(NVCC_ONLY, "#if 1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cccl", type=Path, help="the include directory that holds cub/")
    parser.add_argument("output", type=Path, help="the directory whose cub/ is replaced")
    arguments = parser.parse_args()
    headers = sorted((arguments.cccl / "cub").rglob("*.cuh"))
    if not headers:
        parser.error(f"{arguments.cccl} holds no CUB headers")
    if arguments.output.resolve() == arguments.cccl.resolve():
        parser.error("the output must not be the installed CUB")
    shutil.rmtree(arguments.output / "cub", ignore_errors=True)
    for header in headers:
        original = header.read_text(encoding="utf-8")
        if (rewritten := rewrite(original)) != original:
            copy = arguments.output / header.relative_to(arguments.cccl)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(rewritten, encoding="utf-8")


if __name__ == "__main__":
    main()
