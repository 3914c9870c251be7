"""The table of layers in the docs is the truth about who includes whom."""
import re
import unittest

from support.harness import SOURCE


class Layers(unittest.TestCase):
    def test_a_folder_includes_what_its_row_names_and_no_more(self):
        page = (SOURCE / "docs/architecture.md").read_text()
        rows = dict(re.findall(r"^\| `(src/\w+|viewers)` \|.*\|(.*)\|$", page, re.MULTILINE))
        folders = [path for path in [*(SOURCE / "src").iterdir(), SOURCE / "viewers"] if path.is_dir()]
        layers = {folder.name for folder in folders}
        used = {}
        for folder in folders:
            text = "".join(file.read_text() for file in folder.rglob("*.[ch]"))
            included = set(re.findall(r'#include "(\w+)/', text))
            used[str(folder.relative_to(SOURCE))] = included & layers - {folder.name}
        self.assertEqual(used, {folder: set(re.findall(r"`(\w+)`", uses)) for folder, uses in rows.items()})
