"""A profile as Python objects. The library works out every figure, and hands them over as its CSVs and its page.

What only this file needs is imported late, since every rank of every profiled run imports the package.
"""
from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from . import _command
from ._report import Communicator, view

FORMATS = "csv", "ranks-csv", "files-csv", "html"
TEXT_COLUMNS = "path", "hash", "parent_hash", "kind", "name", "host", "file"


def _number(field: str) -> float | None:
    return None if not field else int(field) if field.lstrip("-").isdigit() else float(field)


def _rows(table: str) -> list[dict[str, Any]]:
    import csv
    limit = csv.field_size_limit(len(table) + 1)
    try:
        return [{title: field if title in TEXT_COLUMNS else _number(field) for title, field in row.items()}
                for row in csv.DictReader(table.split("\n"))]
    finally:
        csv.field_size_limit(limit)


class Node:
    """One path. `node[TITLE]` is its figure in any column of the format `csv`, a metric's too; None if unknown."""

    def __init__(self, row: dict[str, Any], parent: Node | None) -> None:
        self._row = row
        self.parent = parent
        self.children: list[Node] = []
        self.path: str = row["path"]
        own_part = self.path[len(parent.path) + 1:].removeprefix("\\~") if parent else self.path
        self.name: str = "\\".join(part.replace("\\/", "/") for part in own_part.split("\\\\"))
        self.kind: str = row["kind"]
        self.calls: int | None = row["calls"]
        self.time_mean_ns: int = row["time_mean_ns"]
        self.self_mean_ns: int = row["self_mean_ns"]

    def __getitem__(self, title: str) -> Any:
        return self._row[title]

    def __repr__(self) -> str:
        return f"<nestlog.Node {self.path!r}, {self.time_mean_ns / 1e9:.3g} s>"


class Profile:
    """The tree of a run, from `read` or `snapshot`. It iterates over its nodes depth first, and finds one by path."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._nodes: list[Node] = []
        by_hash: dict[str, Node] = {}
        for row in _rows(texts["csv"]):
            node = by_hash[row["hash"]] = Node(row, by_hash.get(row["parent_hash"]))
            self._nodes.append(node)
            if node.parent:
                node.parent.children.append(node)
        self.root = self._nodes[0]
        self._by_path = {node.path: node for node in reversed(self._nodes)}

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)

    def __contains__(self, path: str) -> bool:
        return path in self._by_path or f"{self.root.path}/{path}" in self._by_path

    def __getitem__(self, path: str) -> Node:
        """The root's name may be left out, as in "solve/halo"."""
        return self._by_path.get(f"{self.root.path}/{path}") or self._by_path[path]

    @property
    def files(self) -> list[dict[str, Any]]:
        """The rows of the format `files-csv`, the costliest first."""
        return _rows(self._texts["files-csv"])

    def to_pandas(self, *, per_rank: bool = False) -> Any:
        """A DataFrame of the format `csv`, indexed by path; or of `ranks-csv`, by path, rank and thread."""
        import pandas
        if per_rank:
            index = ["path", "rank", "thread"]
            return pandas.DataFrame(_rows(self._texts["ranks-csv"]) or {title: [] for title in index}).set_index(index)
        return pandas.DataFrame([{**node._row, "name": node.name} for node in self]).set_index("path")

    def __repr__(self) -> str:
        return f"<nestlog.Profile of {len(self)} paths, {self.root.time_mean_ns / 1e9:.3g} s>"

    def _repr_html_(self) -> str:
        """The page. It would keep the reader's choices in its URL, and such a frame has none."""
        import html
        without_history = "<script>history.pushState = history.replaceState = () => {}</script>"
        page = html.escape(self._texts["html"].replace("<title>", f"{without_history}<title>", 1))
        return f'<iframe title="nestlog" style="width:100%;height:720px;border:0" srcdoc="{page}"></iframe>'


def _outputs_in(folder: str) -> str:
    return ",".join(f"{name}:{folder.replace('%', '%%')}/{name}" for name in FORMATS)


def _load(folder: str) -> Profile:
    from pathlib import Path
    return Profile({name: Path(folder, name).read_text(encoding="utf-8") for name in FORMATS})


def read(path: str | os.PathLike[str]) -> Profile:
    """Reads any file that `nestlog show` takes. Raises OSError if it cannot be opened, and ValueError if it is none."""
    import subprocess
    import tempfile
    os.stat(path)
    with tempfile.TemporaryDirectory(prefix="nestlog-") as folder:
        result = subprocess.run([_command.path(), "convert", "-o", _outputs_in(folder), "--", path],
                                stderr=subprocess.PIPE, encoding="utf-8", errors="replace")
        if result.returncode:
            raise ValueError(result.stderr.strip().removeprefix("nestlog: "))
        return _load(folder)


def snapshot(comm: Communicator | None = None) -> Profile | None:
    """The profile so far, on the first rank; None on the others, and if recording is off. Collective, as `view` is."""
    import tempfile
    with tempfile.TemporaryDirectory(prefix="nestlog-") as folder:
        view(comm, _outputs_in(folder))
        return _load(folder) if os.listdir(folder) else None
