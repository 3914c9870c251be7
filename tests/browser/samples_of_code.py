"""The samples about the program's own code."""
from command.sampled_runs import script_of, with_functions, writing
from command.test_delays import Job, late_and_writing
from support.harness import SOURCE

STORED = SOURCE / "tests/command/stored"


def write(folder, play, nestlog):
    play("own_code", script_of(writing(4)), 1)
    (folder / "own_code.txt").write_text(with_functions((folder / "own_code.xml").read_text()))
    nestlog("convert", "own_code.txt", "-o", "own_code.xml")
    nestlog("convert", "own_code.xml", "--all-frames", "-o", "all_frames.html")

    text = (STORED / "hot_lines.txt").read_text()
    for name, source in {"lines": text, "changed": "\n" + text}.items():
        (folder / "hot_lines.c").write_text(source)
        nestlog("convert", STORED / "1.2-lines.xml", "--source", ".", "-o", f"{name}.html")

    job = Job(8, is_marked=True)
    for number in range(600):
        late_and_writing(job, number)
    play("writer", job.script.mpi_finalize(), 8)
