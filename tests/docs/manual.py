"""The pages that users read, and the commands in them."""
import re

from support.harness import BUILD, SOURCE

FOR_MAINTAINERS = {"architecture.md", "ordering.md"}
PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md",
         *(page for page in sorted(SOURCE.glob("docs/*.md")) if page.name not in FOR_MAINTAINERS)]
PROFILES = SOURCE / "tests/docs/profiles"
FENCED = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")


def blocks(page, mark):
    return [text for own_mark, text in FENCED.findall(page.read_text()) if own_mark == mark]


def commands(page):
    """Each command after "$ " in a console block, with the output that is pasted under it."""
    return [(command, pasted) for text in blocks(page, "console")
            for command, pasted in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text)]


def furnish(folder):
    """Puts there what the commands expect to find."""
    (folder / "examples").symlink_to(SOURCE / "examples")
    (folder / "solver").symlink_to(BUILD / "bin/poisson")
    (folder / "uneven_threads").symlink_to(BUILD / "bin/uneven_threads")
