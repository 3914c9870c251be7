"""Output that is pasted in the manual must be what the command prints for the profiles in profiles/.

It stands in a console block under its command, and a line "..." stands for lines that are cut. record.py makes the
profiles anew.
"""
import gzip
import os
import re

from docs import manual
from support.harness import NESTLOG, SOURCE, Case

CODE = {"c", "cpp", "fortran", "cmake", "python", "yaml"}
READING = re.compile(r"nestlog (show|diff|scale|survey) ")
PROGRAMS = {"./dev", "cd", "cmake", "export", "find", "install", "ln", "mpirun", "nestlog"}  # of the sh blocks


def is_excerpt(pasted, printed):
    pattern = "".join(r"(?:.*\n)+?" if line == "...\n" else re.escape(line) for line in pasted.splitlines(True))
    return bool(re.fullmatch(pattern, printed))


def unchecked(text):
    """What may be output, in a form that no test compares."""
    found = re.findall(r"(?m)^ *>.*|(?<=\n\n)(?: {4}|\t).*|^ *~~~.*", manual.FENCED.sub("", text))
    for mark, block in manual.FENCED.findall(text):
        if mark == "console":
            found += [] if block.startswith("$ ") else [block]
        elif mark == "sh":
            found += [line for line in block.splitlines()
                      if line and re.sub(r"^(\w+=\S* )+", "", line).split()[0] not in PROGRAMS]
        elif mark not in CODE:
            found.append(block)
    return found


class Output(Case):
    def test_what_is_pasted_is_what_is_printed(self):
        manual.furnish(self.folder)
        for stored in manual.PROFILES.rglob("*.xml.gz"):
            profile = self.folder / stored.relative_to(manual.PROFILES).with_suffix("")
            profile.parent.mkdir(exist_ok=True)
            profile.write_bytes(gzip.decompress(stored.read_bytes()))
        examples = [(page.name, *pair) for page in manual.PAGES for pair in manual.commands(page) if pair[1]]
        self.assertTrue(examples)
        for page, command, pasted in examples:
            with self.subTest(page=page, command=command):
                self.assertRegex(command, READING, "only the output of a stored profile can be compared")
                printed = self.run_here("sh", "-c", command, env={"PATH": f"{NESTLOG.parent}:{os.defpath}"}).stdout
                self.assertTrue(is_excerpt(pasted, printed), f"it prints:\n{printed}")

    def test_no_output_is_pasted_in_another_form(self):
        for page in manual.PAGES:
            self.assertEqual(unchecked(page.read_text()), [], page.name)

    def test_the_checks_notice_what_is_wrong(self):
        self.assertTrue(is_excerpt("...\nb\n...\n", "a\nb\nc\nd\n"))
        for pasted in "a\nb\n", "b\nc\n", "a\nc\n", "a\n...\nb\nc\n", "a\nB\nc\n":
            self.assertFalse(is_excerpt(pasted, "a\nb\nc\n"), pasted)
        for text in "```text\n1 s\n```", "```\n1 s\n```", "```sh\n1 s\n```", "```console\n1 s\n```", "> 1 s", "    1 s":
            self.assertEqual(len(unchecked(f"It prints:\n\n{text}\n")), 1, text)

    def test_the_findings_are_all_listed_with_their_first_words(self):
        rows = re.findall(r"(?m)^\| `([a-z-]+)` \| (.*?) \|", (SOURCE / "docs/findings.md").read_text())
        analysis, wording = ("".join(file.read_text() for file in SOURCE.glob(files))
                             for files in ("src/analysis/*.c", "viewers/wording/findings*.c"))
        self.assertEqual({kind for kind, _ in rows}, set(re.findall(r'\[NL_FOUND_\w+\] = "([a-z-]+)"', analysis)))
        self.assertEqual([words for _, words in rows if words[0].isupper() and f'"{words}' not in wording], [])
