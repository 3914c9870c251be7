"""The command's CSVs as rows and as DataFrames."""
from __future__ import annotations

from typing import Any

Row = dict[str, Any]

TEXT_COLUMNS = "path", "hash", "parent_hash", "kind", "name", "host", "file", "activity", "text"


def _number(field: str) -> float | None:
    return None if not field else int(field) if field.lstrip("-").isdigit() else float(field)


def _text(field: str) -> str:
    """Without the quote that keeps a spreadsheet from taking it for a formula."""
    return field[1:] if field.startswith("'") and field[1:].lstrip(" ").startswith(tuple("=+-@")) else field


def parse(table: str, *, is_all_text: bool = False) -> tuple[list[str], list[Row]]:
    """The titles, and the rows."""
    import csv
    limit = csv.field_size_limit(len(table) + 1)
    try:
        titles, *rows = csv.reader(table.removesuffix("\n").split("\n"))
    finally:
        csv.field_size_limit(limit)
    readers = [_text if is_all_text or title in TEXT_COLUMNS else _number for title in titles]
    return titles, [{title: read(field) for title, read, field in zip(titles, readers, row)} for row in rows]


def data_frame(table: str, *, is_all_text: bool = False) -> Any:
    import pandas
    titles, rows = parse(table, is_all_text=is_all_text)
    return pandas.DataFrame(rows, columns=titles)
