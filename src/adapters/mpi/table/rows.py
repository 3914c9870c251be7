"""What the rows of calls.py mean. Each adds one or more calls to CALLS."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Sequence


@dataclass(frozen=True)
class Call:
    """`before` and `after` are C statements around the real call, whose result is `code`.

    In them {name} is the value of a parameter, and {binding} says whether the caller is C or Fortran.
    """

    name: str
    parameters: Sequence[str]
    is_synced: bool
    before: Sequence[str]
    after: Sequence[str]


CALLS: list[Call] = []


def on_success(statement: str) -> str:
    return f"if (code == MPI_SUCCESS)\n        {statement}"


def wrap(names: str, parameters: str, *, sync: bool = False, before: Sequence[str] = (), after: Sequence[str] = (),
         prefix: str = "MPI") -> None:
    """`sync` marks a blocking collective over `comm`."""
    CALLS.extend(Call(f"{prefix}_{name}", parameters.split(), sync, before, after) for name in names.split())


def worked_out(rule: str) -> str:
    """Before the call, since afterwards another thread may have freed the datatype or the communicator."""
    checked = f"{{comm}} == MPI_COMM_NULL ? nl_no_traffic() : {rule}" if "{comm}" in rule else rule
    return f"nl_traffic traffic = {checked}"


COUNT = on_success("nl_count(traffic)")
POST = on_success("nl_requests_post({binding}, request, traffic)")
PERSIST = on_success("nl_requests_persist({binding}, request, traffic)")


def transfer(forms: str, parameters: str, rule: str, *, receives: bool = False) -> None:
    """`forms` names the blocking, non-blocking and persistent forms, as far as there are any.

    `receives` says that the size of what arrives is known only from a status.
    """
    blocking, *later = forms.split()
    before = [worked_out(rule)]
    if receives:
        spare = ["nl_any_status spare", "status = nl_is_ignored({binding}, status) ? (void *)&spare : status"]
        wrap(blocking, parameters, before=before + spare,
             after=[on_success("nl_count_with_status(traffic, {binding}, status)")])
    else:
        wrap(blocking, parameters, before=before, after=[POST if "request" in parameters else COUNT])
    for name, statement in zip(later, [POST, PERSIST]):
        wrap(name, parameters.replace(" status", "") + " request", before=before, after=[statement])


def collective(name: str, parameters: str, rule: str) -> None:
    """Its blocking, non-blocking and persistent forms. Open MPI 4 has the last as an extension."""
    before = [worked_out(rule)]
    wrap(name, parameters, sync=True, before=before, after=[COUNT])
    wrap(f"I{name.lower()}", f"{parameters} request", before=before, after=[POST])
    for prefix in "MPI", "MPIX":
        wrap(f"{name}_init", f"{parameters} info request", before=before, after=[PERSIST], prefix=prefix)


def completion(names: str, parameters: str, *, given: str, finished: str, listed: str = "NULL") -> None:
    """How many requests it is given, how many it finishes, and where it lists those."""
    requests = "requests" if "requests" in parameters else "request"
    statuses, room = ("statuses", given) if "statuses" in parameters else ("status", "1")
    begin = f"{statuses} = nl_completion_begin(&waiting, {{binding}}, {given}, {requests}, {room}, {statuses})"
    end = f"nl_completion_end(&waiting, code == MPI_SUCCESS, code == MPI_SUCCESS ? ({finished}) : 0, {listed})"
    wrap(names, parameters, before=["nl_completion waiting", begin], after=[end])
