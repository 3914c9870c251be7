"""The table of layers in the docs is the truth about who includes whom."""
import graphlib
import re
import unittest

from support.harness import SOURCE

FILES = [file for top in ("src", "viewers") for file in (SOURCE / top).rglob("*.[ch]")]
ROWS = re.findall(r"^\| `((?:src|viewers)/[\w/]+)` \|.*\|(.*)\|$", (SOURCE / "docs/architecture.md").read_text(),
                  re.MULTILINE)
LAYERS = [SOURCE / folder for folder, _ in ROWS]


def included(file):
    """The project's own headers that it names."""
    places = (top / name for name in re.findall(r'#include "(.*)"', file.read_text())
              for top in (SOURCE, SOURCE / "src"))
    return [place for place in places if place.exists()]


def layer_of(file):
    """The innermost folder that has a row."""
    return next(folder for folder in file.parents if folder in LAYERS)


class Layers(unittest.TestCase):
    def test_a_folder_includes_what_its_row_names_and_no_more(self):
        used = {layer: set() for layer in LAYERS}
        for file in FILES:
            used[layer_of(file)] |= {layer_of(header).name for header in included(file)} - {layer_of(file).name}
        self.assertEqual(used, {SOURCE / folder: set(re.findall(r"`(\w+)`", uses)) for folder, uses in ROWS})

    def test_a_row_names_only_rows_above_it(self):
        for position, (folder, uses) in enumerate(ROWS):
            self.assertLessEqual(set(re.findall(r"`(\w+)`", uses)), {layer.name for layer in LAYERS[:position]}, folder)

    def test_the_fast_path_knows_nothing_of_the_profile(self):
        todo = [SOURCE / "src/recorder" / name for name in ("begin_end.c", "mpi_calls.c", "metrics/add.c")]
        for file in todo:
            todo += [header for header in included(file) if header not in todo]
        self.assertIn(SOURCE / "src/rawdata/nodes.h", todo)
        self.assertNotIn(SOURCE / "src/profile/profile.h", todo)

    def test_no_modules_include_each_other_in_a_circle(self):
        """A module is a header with the C file of its name."""
        modules = graphlib.TopologicalSorter()
        for file in FILES:
            own = file.with_suffix("")
            modules.add(own, *{header.with_suffix("") for header in included(file)} - {own})
        self.assertIn(SOURCE / "src/recorder/handler", list(modules.static_order()))  # which raises on a circle
