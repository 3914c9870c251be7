"""A profile as Python objects. The library works out every figure, and hands them over as its CSVs and its page.

What only this file needs is imported late, since every rank of every profiled run imports the package.
"""
from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from . import _command, _tables
from ._report import Communicator, view


def _convert(source: str | os.PathLike[str], data: bytes | None, to: str) -> bytes:
    import subprocess
    result = subprocess.run([_command.path(), "convert", "-o", f"{to}:-", "--", source], input=data,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    if result.returncode:
        raise ValueError(result.stderr.decode(errors="replace").strip().removeprefix("nestlog: "))
    return result.stdout


def _name_in(part: str) -> str:
    """The name that is spelled so in a path."""
    unmarked = part[2:-1] if part.startswith("\\[") else part.removeprefix("\\~")
    return "\\".join(piece.replace("\\/", "/") for piece in unmarked.split("\\\\"))


class Node:
    """One path. `node[TITLE]` is its figure in any column of the format `csv`, a metric's too; None if unknown."""

    def __init__(self, row: _tables.Row, parent: Node | None) -> None:
        self._row = row
        self.parent = parent
        self.children: list[Node] = []
        self.path: str = row["path"]
        self.name: str = _name_in(self.path[len(parent.path) + 1:] if parent else self.path)
        self.kind: str = row["kind"]
        self.calls: int | None = row["calls"]
        self.time_mean_ns: int = row["time_mean_ns"]
        self.self_mean_ns: int = row["self_mean_ns"]

    def __getitem__(self, title: str) -> Any:
        return self._row[title]

    def __repr__(self) -> str:
        return f"<nestlog.Node {self.path!r}, {self.time_mean_ns / 1e9:.3g} s>"


class Profile:
    """A run, from `read` or `snapshot`. It iterates over its nodes depth first, and finds one by path.

    It holds the stored bytes, so the file may change or go. Each table is worked out when it is first asked for.
    """

    def __init__(self, stored: bytes) -> None:
        self._stored = stored
        self._texts: dict[str, str] = {}

    def _text(self, format: str) -> str:
        if format not in self._texts:
            self._texts[format] = _convert("-", self._stored, format).decode()
        return self._texts[format]

    @cached_property
    def _nodes(self) -> list[Node]:
        nodes = []
        by_hash: dict[str, Node] = {}
        for row in _tables.parse(self._text("csv"))[1]:
            node = by_hash[row["hash"]] = Node(row, by_hash.get(row["parent_hash"]))
            nodes.append(node)
            if node.parent:
                node.parent.children.append(node)
        return nodes

    @cached_property
    def _by_path(self) -> dict[str, Node]:
        """A name needs its mark only where the path would else be another's."""
        import re
        marked = re.compile(r"(?<=/)\\(?:~|\[((?:[^/\\]|\\.)*)\](?=/|$))")
        unmarked = {marked.sub(r"\1", node.path): node for node in reversed(self._nodes)}
        return unmarked | {node.path: node for node in self._nodes}

    @property
    def root(self) -> Node:
        return self._nodes[0]

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)

    def __contains__(self, path: str) -> bool:
        return path in self._by_path or f"{self.root.path}/{path}" in self._by_path

    def __getitem__(self, path: str) -> Node:
        """The root's name may be left out, as in "solve/halo"."""
        return self._by_path.get(f"{self.root.path}/{path}") or self._by_path[path]

    def to_pandas(self, *, per_rank: bool = False) -> Any:
        """A DataFrame of the format `csv`, indexed by path; or of `ranks-csv`, by path, rank and thread."""
        import pandas
        if per_rank:
            return _tables.data_frame(self._text("ranks-csv")).set_index(["path", "rank", "thread"])
        return pandas.DataFrame([{**node._row, "name": node.name} for node in self]).set_index("path")

    @property
    def facts(self) -> Any:
        """A DataFrame of texts: the command, the hosts, the metadata, the warnings and the like."""
        return _tables.data_frame(self._text("facts-csv"), is_all_text=True)

    @property
    def findings(self) -> Any:
        """A DataFrame of the findings, in the report's order."""
        return _tables.data_frame(self._text("findings-csv"))

    @property
    def activities(self) -> Any:
        """A DataFrame of what the run's time went to."""
        return _tables.data_frame(self._text("activities-csv"))

    @property
    def steps(self) -> Any:
        """A DataFrame of the time of each loop's steps."""
        return _tables.data_frame(self._text("steps-csv"))

    @property
    def messages(self) -> Any:
        """A DataFrame of what each rank sent to each other."""
        return _tables.data_frame(self._text("messages-csv"))

    @property
    def sizes(self) -> Any:
        """A DataFrame of the MPI calls by their size."""
        return _tables.data_frame(self._text("sizes-csv"))

    @property
    def files(self) -> Any:
        """A DataFrame of the files, the costliest first."""
        return _tables.data_frame(self._text("files-csv"))

    @property
    def memory(self) -> Any:
        """A DataFrame of the peaks of memory, of each host and each detailed rank."""
        return _tables.data_frame(self._text("memory-csv"))

    @property
    def lines(self) -> Any:
        """A DataFrame of the source lines of each path."""
        return _tables.data_frame(self._text("lines-csv"))

    def __repr__(self) -> str:
        return f"<nestlog.Profile of {len(self)} paths, {self.root.time_mean_ns / 1e9:.3g} s>"

    def _repr_html_(self) -> str:
        """The page. It would keep the reader's choices in its URL, and such a frame has none."""
        import html
        without_history = "<script>history.pushState = history.replaceState = () => {}</script>"
        page = html.escape(self._text("html").replace("<title>", f"{without_history}<title>", 1))
        return f'<iframe title="nestlog" style="width:100%;height:720px;border:0" srcdoc="{page}"></iframe>'


def read(path: str | os.PathLike[str]) -> Profile:
    """Reads any file that `nestlog show` takes. Raises OSError if it cannot be opened, and ValueError if it is none."""
    if os.path.isdir(path):
        return Profile(_convert(path, None, "xml"))
    with open(path, "rb") as file:
        profile = Profile(file.read())
    try:
        profile._text("facts-csv")
    except ValueError as error:
        raise ValueError(str(error).replace("standard input", os.fspath(path))) from None
    return profile


def snapshot(comm: Communicator | None = None) -> Profile | None:
    """The profile so far, on the first rank; None on the others, and if recording is off. Collective, as `view` is."""
    import tempfile
    from pathlib import Path
    with tempfile.TemporaryDirectory(prefix="nestlog-") as folder:
        view(comm, f"{folder.replace('%', '%%')}/now.xml")
        return Profile(Path(folder, "now.xml").read_bytes()) if os.listdir(folder) else None
