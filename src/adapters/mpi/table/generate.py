"""Writes C from the table in calls.py.

    generate.py entries FILE    the shim's entries, which are the same for every MPI
    generate.py FAMILY FILE     the wrappers of the backend for openmpi, mpich, abi or other

Every call is written whether this MPI has it or not, because the program's may be a later version.
"""
from __future__ import annotations

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from calls import CALLS
from parameters import PARAMETERS
from rows import Call

HEADING = "/* Made from src/adapters/mpi/table/calls.py. */\n"

# These steer the adapter, and their wrappers in steering.c take this many arguments in either language.
STEERING = {"MPI_Pcontrol": 6, "MPI_Comm_create_errhandler": 3, "MPI_Win_create_errhandler": 3,
            "MPI_File_create_errhandler": 3}


@dataclass(frozen=True)
class Routine:
    """One of a call's names in Fortran. `families` are those in which it does not lead to the C function."""

    symbol: str
    families: tuple[str, ...]
    is_large: bool = False
    has_descriptors: bool = False  # of its buffers, in place of their addresses


def has_large_form(call: Call) -> bool:
    return not call.name.startswith("MPIX") and any(PARAMETERS[name].large_type for name in call.parameters)


def routines(call: Call) -> Iterator[Routine]:
    """All of Open MPI's go straight to PMPI, and so do those of MPICH's mpi_f08 that take no buffer."""
    name, open_mpi = call.name.lower(), ("openmpi",)
    has_buffer = any(PARAMETERS[parameter].is_buffer for parameter in call.parameters)
    mpich = () if has_buffer or name.startswith("mpix") else ("mpich", "other")
    yield Routine(f"{name}_", open_mpi)
    yield Routine(f"{name}_f08_", open_mpi + mpich)
    if "baseptr" in call.parameters:
        yield Routine(f"{name}_cptr_", open_mpi)
    if has_buffer and not name.startswith("mpix"):
        yield Routine(f"{name}_f08ts_", open_mpi, has_descriptors=True)
        yield Routine(f"{name}_fts_", open_mpi, has_descriptors=True)
    if has_large_form(call):
        yield Routine(f"{name}_c_f08_", open_mpi, is_large=True)
        if has_buffer:
            yield Routine(f"{name}_c_f08ts_", open_mpi, is_large=True, has_descriptors=True)
        else:
            yield Routine(f"{name}_f08_large_", mpich, is_large=True)


def spellings(symbol: str) -> list[str]:
    """As compilers write the routines of mpif.h. Not without an underscore, as C libraries such as Rmpi name theirs."""
    return [symbol] if "_f08" in symbol or "_fts" in symbol else [symbol, f"{symbol}_", symbol[:-1].upper()]


def lengths(call: Call) -> list[str]:
    return [f"{name}_length" for name in call.parameters if PARAMETERS[name].is_text]


# --- The shim ---

def entry(symbol: str, wrapper: str, count: int) -> str:
    words = [f"w{number}" for number in range(count)]
    return f"NL_ENTRY({symbol}, {wrapper}, ({', '.join(f'nl_word {word}' for word in words)}), ({', '.join(words)}))\n"


def entries() -> Iterator[str]:
    yield '#include "adapters/shared/shim.h"\n\n'
    for name, count in STEERING.items():
        yield entry(name, name, count)
        for symbol in f"{name.lower()}_", f"{name.lower()}_f08_":
            yield from (entry(spelling, symbol, count) for spelling in spellings(symbol))
    for call in CALLS:
        for symbol in [call.name, f"{call.name}_c"] if has_large_form(call) else [call.name]:
            yield entry(symbol, symbol, len(call.parameters))
        count = len(call.parameters) + 1 + len(lengths(call))
        for routine in routines(call):
            yield from (entry(spelling, routine.symbol, count) for spelling in spellings(routine.symbol))


# --- The wrappers ---

def statements(call: Call, is_fortran: bool, is_large: bool) -> tuple[str, str]:
    """What goes before and after the real call, in this dialect."""
    values = {"binding": "NL_FORTRAN" if is_fortran else "NL_C"}
    for name in call.parameters:
        kind = PARAMETERS[name]
        usual, large = (kind.fortran, kind.large_fortran) if is_fortran else (kind.c, kind.large_c)
        values[name] = (large if is_large and large else usual).replace("@", name)
    start = [f"NL_AWAIT(awaited_{number}, {operation})" for number, operation in enumerate(call.awaited)]
    start += ["NL_SYNC({comm})"] if call.is_synced else []
    event = f"&event_{call.name}"
    scope = f"NL_FILE_SCOPE({event}, {call.file_op})" if call.file_op else f"NL_CALL_SCOPE({event})"
    before = [*start, scope, *call.before]
    return ("".join(f"    {line.format_map(values)};\n" for line in before),
            "".join(f"    {line.format_map(values)};\n" for line in call.after))


def c_wrapper(call: Call, symbol: str, is_large: bool) -> str:
    """It declares the function again, so that the compiler holds the table to mpi.h."""
    kinds = [PARAMETERS[name] for name in call.parameters]
    types = [kind.large_type if is_large and kind.large_type else kind.type for kind in kinds]
    declared = ", ".join(c_type + name for c_type, name in zip(types, call.parameters))
    passed = ", ".join(call.parameters)
    before, after = statements(call, False, is_large)
    return f"""
int {symbol}({declared});
static _Atomic nl_function real_{symbol};
static int wrap_{symbol}({declared})
{{
    __typeof__({symbol}) *real = (__typeof__({symbol}) *)real_{symbol};
    if (nl_open_call)
        return real({passed});
{before}    int code = real({passed});
{after}    return code;
}}
"""


def fortran_parameters(call: Call) -> str:
    return ", ".join([*(f"void *{name}" for name in call.parameters), "MPI_Fint *error",
                      *(f"size_t {name}" for name in lengths(call))])


def fortran_body(call: Call, is_large: bool) -> str:
    """It forwards to MPI's Fortran routine, because only that knows Fortran's MPI_BOTTOM and strings."""
    passed, texts = ", ".join(call.parameters), "".join(f", {name}" for name in lengths(call))
    before, after = statements(call, True, is_large)
    return f"""
__attribute__((noinline)) static void body_{call.name}{"_c" * is_large}({fortran_parameters(call)},
    nl_function routine, __attribute__((unused)) bool has_descriptors)
{{
    void (*real)({fortran_parameters(call)}) = (__typeof__(real))routine;
    if (nl_open_call) {{
        real({passed}, error{texts});
        return;
    }}
{before}    MPI_Fint code = MPI_SUCCESS;
    real({passed}, &code{texts});
{after}    if (error) /* optional in mpi_f08 */
        *error = code;
}}
"""


def fortran_wrapper(call: Call, routine: Routine) -> str:
    passed = ", ".join([*call.parameters, "error", *lengths(call)])
    return f"""
static _Atomic nl_function real_{routine.symbol};
static void wrap_{routine.symbol}({fortran_parameters(call)})
{{
    body_{call.name}{"_c" * routine.is_large}({passed}, real_{routine.symbol}, {int(routine.has_descriptors)});
}}
"""


def wrappers(family: str) -> Iterator[str]:
    yield '#include "adapters/mpi/wrappers.h"\n'
    symbols = []
    for call in (call for call in CALLS if family == "openmpi" or not call.name.startswith("MPIX")):
        yield f'\nstatic nl_call_event event_{call.name} = {{.name = "{call.name}"}};\n'
        for is_large in [False, True] if has_large_form(call) else [False]:
            symbols.append(call.name + "_c" * is_large)
            yield c_wrapper(call, symbols[-1], is_large)
            own = [routine for routine in routines(call) if family in routine.families and routine.is_large == is_large]
            if own:
                yield fortran_body(call, is_large)
            yield from (fortran_wrapper(call, routine) for routine in own)
            symbols += [routine.symbol for routine in own]
    yield "\nconst nl_wrapper nl_call_wrappers[] = {\n"
    for symbol in symbols:
        yield f'    {{.name = "{symbol}", .wrapper = (nl_function)wrap_{symbol}, .real = &real_{symbol}}},\n'
    yield "    {0},\n};\n"


if __name__ == "__main__":
    what, output = sys.argv[1:]
    Path(output).write_text(HEADING + "".join(entries() if what == "entries" else wrappers(what)))
