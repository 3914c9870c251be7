"""Profiles with functions whose times are exact: they are recorded as events, and marked as functions afterwards."""
import re

from command.cases import seconds
from support.harness import started

LIBRARIES = {"c": "/lib/libc.so.6", "m": "/lib/libm.so.6", "blas": "/lib/libblas.so.3",
             "fortran": "/lib/libgfortran.so.5", "": "/app/solver"}
PRINTF = "~fprintf@c/~__vfprintf_internal@c/~__printf_fp_l@c"


def script_of(*ranks):
    """Each rank is a list of pairs: a path, and the seconds in its last name. ~NAME@KEY is a function of that library,
    and ~NAME one of the program's."""
    script = started()
    for rank, stacks in enumerate(ranks):
        own, now, callers = script.on(rank), 0, []
        for path, length in [*stacks, ("", 0)]:
            names = path.split("/") if path else []
            while callers != names[:len(callers)]:
                own.end(callers.pop().partition("@")[0])
            for name in names[len(callers):]:
                text, _, library = name.partition("@")
                category = LIBRARIES[library] if name[0] == "~" else "mpi" if name.startswith("MPI_") else library
                own.begin(text, *filter(None, [category]))
            callers, now = names, now + length
            own.at(seconds(now))
    return script.mpi_finalize()


def with_functions(xml):
    """Without the page's notes, which are of the events."""
    xml = xml[:xml.index("<page")] + "</nestlog>\n"
    return re.sub(r'<node (depth="\d+") name="~([^"]*)"',
                  r'<node \1 name="\2" kind="function" unknown="calls call-times threads"', xml)


def writing(text_seconds, solve_seconds=6):
    """A solver whose output goes through a chain of callers, and then divides between two fields."""
    chain = "~main/~save/~write_all/~write_registry/~write_fields"
    return [("~main/~solve", solve_seconds), (f"{chain}/~write_u/{PRINTF}", text_seconds / 2),
            (f"{chain}/~write_p/{PRINTF}", text_seconds / 4), (f"{chain}/~write_p/~fprintf@c", text_seconds / 4)]
