"""What the rows of calls.py mean. Each adds one or more calls to CALLS."""
from __future__ import annotations

from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Callable, Iterator, Sequence


@dataclass(frozen=True)
class Call:
    """`before` and `after` are C statements around the real call, whose result is `code`.

    In them {name} is the value of a parameter, and {binding} says whether the caller is C or Fortran.
    `awaited` are the operations, as pending.h describes them, that the call blocks on.
    `file_op` is the nl_file_op of a call on a file.
    """

    name: str
    parameters: Sequence[str]
    is_synced: bool
    before: Sequence[str]
    after: Sequence[str]
    awaited: Sequence[str]
    file_op: str = ""


CALLS: list[Call] = []


def on_success(statement: str) -> str:
    return f"if (code == MPI_SUCCESS)\n        {statement}"


def meeting() -> str:
    """For the next call, whose place in the table tells it from other collectives."""
    return f"nl_meeting({{comm}}, {len(CALLS) + 1})"


def wrap(names: str, parameters: str, *, sync: bool = False, before: Sequence[str] = (), after: Sequence[str] = (),
         awaited: Sequence[str] = (), prefix: str = "MPI") -> None:
    """`sync` marks a blocking collective over `comm`."""
    for name in names.split():
        operations = [meeting()] if sync else awaited
        CALLS.append(Call(f"{prefix}_{name}", parameters.split(), sync, before, after, operations))


def worked_out(rule: str, *exceptions: str) -> str:
    """Before the call, since afterwards another thread may have freed the datatype or the communicator."""
    exceptions += ("{comm} == MPI_COMM_NULL",) if "{comm}" in rule else ()
    checked = f"{' || '.join(exceptions)} ? nl_no_traffic() : {rule}" if exceptions else rule
    return f"nl_traffic traffic = {checked}"


SENDING = "nl_sending({comm}, {dest}, {tag})"
RECEIVING = "nl_receiving({comm}, {source}, {tag})"
OTHER = "nl_other_operation()"
COUNT = on_success("nl_count(traffic)")


def posted(operations: Sequence[str], traffic: str = "traffic") -> list[str]:
    first, second = [*operations, "(nl_operation){{0}}"][:2]
    return [on_success(f"nl_requests_post({{binding}}, request, {traffic})"),
            on_success(f"NL_LIST_REQUEST({{binding}}, request, {first}, {second})")]


def persisted(operations: Sequence[str]) -> list[str]:
    return [on_success(f"nl_requests_persist({{binding}}, request, traffic, {operations[0]})")]


def operations_of(parameters: Sequence[str]) -> list[str]:
    receiving = RECEIVING.replace("{tag}", "{recvtag}") if "recvtag" in parameters else RECEIVING
    return [operation for operation, peer in ((SENDING, "dest"), (receiving, "source")) if peer in parameters]


def with_peer(rule: str, parameters: Sequence[str]) -> str:
    if "dest" in parameters:
        return f"nl_sent_on({rule}, {{comm}}, {{dest}})"
    return f"nl_put_in({rule}, {{win}}, {{target}})" if "target" in parameters else rule


def transfer(forms: str, parameters: str, rule: str, *, receives: bool = False) -> None:
    """`forms` names the blocking, non-blocking and persistent forms, as far as there are any.

    `receives` says that the size of what arrives is known only from a status.
    """
    first, *later = forms.split()
    rule = with_peer(rule, parameters.split())
    before, late = [worked_out(rule)], []
    if "dest" in parameters and not receives:  # the message leaves first, where no other thread can free its arguments
        before = [worked_out(rule, "!nl_threads_share_mpi")]
        late = [f"if (code == MPI_SUCCESS && !nl_threads_share_mpi)\n        traffic = {rule}"]
    before += ["nl_pending_lose_track()"] if first == "Bsend" else []
    operations = operations_of(parameters.split())
    if receives:
        spare = ["nl_any_status spare", "status = nl_is_ignored({binding}, status) ? (void *)&spare : status"]
        wrap(first, parameters, before=before + spare, awaited=operations,
             after=[on_success("nl_count_with_status(traffic, {binding}, status)")])
    elif "request" in parameters:
        wrap(first, parameters, before=before, after=[*late, *posted(operations)])
    else:
        wrap(first, parameters, before=before, awaited=operations, after=[*late, COUNT])
    forms_after: list[Callable[[Sequence[str]], list[str]]] = [posted, persisted]
    for name, statements in zip(later, forms_after):
        wrap(name, parameters.replace(" status", "") + " request", before=before,
             after=[*late, *statements(operations or [OTHER])])


def collective(name: str, parameters: str, rule: str) -> None:
    """Its blocking, non-blocking and persistent forms. Open MPI 4 has the last as an extension."""
    before = [worked_out(rule)]
    wrap(name, parameters, sync=True, before=before, after=[COUNT])
    wrap(f"I{name.lower()}", f"{parameters} request", before=before, after=posted([meeting()]))
    for prefix in "MPI", "MPIX":
        wrap(f"{name}_init", f"{parameters} info request", before=before, after=persisted([meeting()]), prefix=prefix)


def completion(names: str, parameters: str, *, given: str, finished: str, listed: str = "NULL") -> None:
    """How many requests it is given, how many it finishes, and where it lists those."""
    requests = "requests" if "requests" in parameters else "request"
    statuses, room = ("statuses", given) if "statuses" in parameters else ("status", "1")
    begin = f"{statuses} = nl_completion_begin(&waiting, {{binding}}, {given}, {requests}, {room}, {statuses})"
    end = f"nl_completion_end(&waiting, code == MPI_SUCCESS, code == MPI_SUCCESS ? ({finished}) : 0, {listed})"
    for name in names.split():
        blocks = ["nl_completion_await(&waiting)"] if name.startswith("Wait") else []
        wrap(name, parameters, before=["nl_completion waiting", begin, *blocks], after=[end])


@contextmanager
def on_files(operation: str, row: str = "nl_file_of({file})") -> Iterator[None]:
    """The calls that are added inside are counted for a file. Without `row`, they find that afterwards."""
    first = len(CALLS)
    yield
    found = [f"scope.row = {row}"] if row else []
    CALLS[first:] = [replace(call, file_op=f"NL_FILE_{operation}", before=[*found, *call.before])
                     for call in CALLS[first:]]
