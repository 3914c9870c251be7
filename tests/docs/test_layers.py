"""The table of layers in the docs is the truth about who includes whom."""
import graphlib
import re
import unittest

from support.harness import SOURCE

FOLDERS = [path for top in ("src", "viewers") for path in (SOURCE / top).iterdir() if path.is_dir()]


def included(file):
    """The project's own headers that it names."""
    places = (top / name for name in re.findall(r'#include "(.*)"', file.read_text())
              for top in (SOURCE, SOURCE / "src"))
    return [place for place in places if place.exists()]


class Layers(unittest.TestCase):
    def test_a_folder_includes_what_its_row_names_and_no_more(self):
        page = (SOURCE / "docs/architecture.md").read_text()
        rows = dict(re.findall(r"^\| `((?:src|viewers)/\w+)` \|.*\|(.*)\|$", page, re.MULTILINE))
        used = {}
        for folder in FOLDERS:
            headers = [header for file in folder.rglob("*.[ch]") for header in included(file)]
            used[str(folder.relative_to(SOURCE))] = {
                other.name for other in FOLDERS for header in headers if other != folder and other in header.parents}
        self.assertEqual(used, {folder: set(re.findall(r"`(\w+)`", uses)) for folder, uses in rows.items()})

    def test_no_modules_include_each_other_in_a_circle(self):
        """A module is a header with the C file of its name."""
        modules = graphlib.TopologicalSorter()
        for file in (file for folder in FOLDERS for file in folder.rglob("*.[ch]")):
            own = file.with_suffix("")
            modules.add(own, *{header.with_suffix("") for header in included(file)} - {own})
        self.assertIn(SOURCE / "src/record/handler", list(modules.static_order()))  # which raises on a circle
