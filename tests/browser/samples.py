"""Writes the files that the page's tests open, into tests/browser/samples of the build tree."""
import itertools
import json
import re
import shutil
from xml.sax.saxutils import quoteattr

from browser import samples_of_code, samples_of_runs
from command.scaling_runs import amdahl
from command.test_patterns import RECEIVE, operation, pending
from faults.spool_case import stuck_job
from mpi.test_formats import AWKWARD, NOT_TEXT, recursion
from sites import summaries
from support import harness
from support.harness import BUILD, NESTLOG, SECOND, alone, started

FOLDER = BUILD / "tests/browser/samples"
MARKUP = ["<img src=x onerror=document.title='run'>", "<!--", "self", "(other)", "\u202egnp.exe", "x" * 60_000]


def job(slowest=6, last="write"):
    """Four ranks and 10 s. Rank 3 works for `slowest` seconds and the others for 2; all then wait for it.

    [solve] 8 s: step (a loop): work 2 2 2 6, reduce (MPI) 5 5 5 1; then 1 s of its own
    write 1 s, on rank 1 only; tiny1 and tiny2, of 100 us each
    """
    script = started().metadata("mesh", "wing").begin("[solve]").begin("step").iteration()
    for rank in range(4):
        done = (slowest if rank == 3 else 2) * SECOND
        script.on(rank).begin("work").add("flops", 3e9, "flop").gauge("memory/peak", (rank + 1) * 1e6, "B")
        script.on(rank).at(done).end("work").begin("reduce", "mpi").add("mpi/sent", 1000, "B")
    script.at(7 * SECOND).end("reduce").end("step").at(8 * SECOND).end("[solve]")
    script.on(1).call(last, 8 * SECOND, 9 * SECOND)
    for i in 1, 2:
        script.call(f"tiny{i}", 9 * SECOND + i * 10**6, 9 * SECOND + i * 10**6 + 10**5)
    return script.at(10 * SECOND).mpi_finalize()


def threads():
    """In `assemble`, of 1 s, four workers each run `kernel` for that second."""
    script = alone().begin("assemble").here()
    for thread in range(1, 5):
        script.on(thread=thread).attach().begin("kernel")
    script.at(SECOND)
    for thread in range(1, 5):
        script.on(thread=thread).end("kernel")
    return script.end("assemble").finalize()


def names():
    script = alone()
    for i, name in enumerate(AWKWARD + NOT_TEXT + MARKUP):
        script.metadata(name, name)
        script.at(i * SECOND).iteration().begin(name).add(name, 1, name).at((i + 1) * SECOND).end(name)
    return script.begin(MARKUP[0]).begin("inner").end(MARKUP[0]).finalize()


def lookalikes():
    """Names that folded stacks could confuse. Each has its own self time, in microseconds."""
    script = alone().call("level 2", 0, 1000).call("level 3", 1000, 3000).call("a;b", 3000, 6000)
    return script.begin("a").call("b", 6000, 10000).at(15000).end("a").finalize()


def ages():
    """Three ranks spend 2^58 + 1 ns in `outer`, and all but 1 ns of that in `inner`."""
    return started().begin("outer").call("inner", 0, 2**58).at(2**58 + 1).end("outer").mpi_finalize()


TEMPLATE = ", ".join(["Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace>"] * 5)
LONG = [f"Kokkos::Impl::ParallelFor<{TEMPLATE}, {tag}, Kokkos::OpenMP>::execute" for tag in ("TagPack", "TagUnpack")]


def templates():
    return alone().call(LONG[0], 0, 2 * SECOND).call(LONG[1], 2 * SECOND, 3 * SECOND).finalize()


def library():
    """Folded stacks of 10 s. `halo` takes 1 s under `restrict` and 3 s under `smooth`, and 50 steps take 40 ms each. A
    chain of 30 templates takes 4 s, all in its last, under which `needle` takes 1 us."""
    field = "Foam::GeometricField<Foam::Vector<double>, Foam::fvsPatchField, Foam::surfaceMesh>"
    chain = ";".join(f"Foam::fv::detail::surfaceInterpolationScheme<{field} >::interpolateOnFace{i}<{field} >"
                     for i in range(1, 31))
    microseconds = {"solve;restrict;halo": 10**6, "solve;smooth;halo": 3 * 10**6, chain: 4 * 10**6 - 1,
                    f"{chain};needle": 1, **{f"solve;step{i}": 40_000 for i in range(50)}}
    return "".join(f"{stack} {value}\n" for stack, value in microseconds.items())


def turns():
    """Two ranks take 50 turns of 200 ms. In each, one works throughout, and the other waits for the second half."""
    script, tenth = started(), SECOND // 10
    for turn in range(50):
        start, late = 2 * turn * tenth, turn % 2
        script.on(late).call("work", start, start + 2 * tenth)
        script.on(1 - late).call("work", start, start + tenth).call("reduce", start + tenth, start + 2 * tenth, "mpi")
    return script.mpi_finalize()


def hybrid():
    """Two ranks. In `step`, of 9 s, they work for 1 and 9 s and reduce for the rest. Rank 0 ends there, and rank 1 at
    10 s. Two workers of rank r run `kernel` for (r + 1) and 2 (r + 1) seconds."""
    script = started()
    for rank, work in enumerate([1, 9]):
        script.on(rank).begin("step").call("work", 0, work * SECOND).call("reduce", work * SECOND, 9 * SECOND, "mpi")
        script.on(rank).end("step")
        for thread in 1, 2:
            script.on(rank, thread).call("kernel", 9 * SECOND, (9 + thread * (rank + 1)) * SECOND)
        script.on(rank).at((9 + rank) * SECOND)
    return script.mpi_finalize()


def march():
    """Two ranks take 600 steps in `march`. They compute for 10 ms, but rank 1 for 20 ms from step 300 on, and then
    reduce until 2 ms after the slower. After steps 199 and 399, both write a checkpoint for 500 ms."""
    script, now, ms = started().begin("march"), 0, 10**6
    for step in range(600):
        computing = [10 * ms, (20 if step >= 300 else 10) * ms]
        reduced = now + max(computing) + 2 * ms
        script.iteration()
        for rank, ns in enumerate(computing):
            script.on(rank).call("compute", now, now + ns).call("reduce", now + ns, reduced, "mpi")
        now = reduced
        if step in (199, 399):
            script.call("checkpoint", now, now + 500 * ms)
            now += 500 * ms
    return script.end("march").mpi_finalize()


def scattered():
    """Ranks 0 to 4 each wait in a call of their own, and rank 5 is the one that they wait for."""
    script = started()
    for rank in range(5):
        script.on(rank).begin(f"MPI_Recv{rank}", "mpi")
    script.on(5).begin("stuck")
    return script


def busy():
    """Two ranks and 10 s. Both are in `work` for 2 s. In `save`, rank 1 then writes for 3 s while rank 0 waits. Both go
    on to 1 s in a barrier of threads, 0.5 s of reading, and `nap` for the last 3.5 s."""
    script, half = started().call("work", 0, 2 * SECOND).begin("save"), SECOND // 2
    script.on(0).call("MPI_Barrier", 2 * SECOND, 5 * SECOND, "mpi")
    script.on(1).begin("MPI_File_write", "mpi").add("io/file_bytes_written", 6e6, "B")
    script.on(1).at(5 * SECOND).end("MPI_File_write")
    script.end("save").call("barrier", 5 * SECOND, 6 * SECOND, "wait")
    script.begin("fread", "file-call").add("io/file_bytes_read", 2000, "B").at(13 * half).end("fread")
    return script.call("nap", 13 * half, 10 * SECOND).mpi_finalize()


def run(*command, **options):
    return harness.run(command, cwd=FOLDER, **options)


def play(name, script, ranks=None, status=0, **settings):
    (FOLDER / "script").write_text("".join(script.lines))
    run(harness.Case.player, "script", ranks=ranks, status=status, env={"NESTLOG_OUTPUT": f"{name}.xml", **settings})


def nestlog(*arguments):
    run(NESTLOG, *arguments)


def write_tables(name):
    """The CSVs as JSON, which the tests can read."""
    nestlog("convert", f"{name}.xml", "-o", "csv:paths,ranks-csv:ranks")
    tables = {table: harness.parse_csv((FOLDER / table).read_text()) for table in ("paths", "ranks")}
    (FOLDER / f"{name}.json").write_text(json.dumps(tables))


def write_machine():
    """The job, with what a real machine would vary. Rank 3 queues for a core for 4 s. Of the 16 s in `reduce`, 15 go to
    calls of 2 MiB, and the rest to eleven small sizes. Ranks 0 and 1 each wait to receive from the other."""
    cores = ('<fact kind="cpus" name="0-1" ranks="0-3"/><cores count="4" cpu="36G 6G 3 10G 0 0" queue="4G 0 0 4G 3 0"'
             ' values="0 10G 0;1 10G 0;2 10G 0;3 6G 4G"/>').replace("G", "000000000")
    hang = "".join(pending(rank, operation(RECEIVE, peer=1 - rank, tag=7)) for rank in (0, 1))
    small = ";".join(f"{size} 1 {SECOND // 10} {2**size // 2}" for size in range(3, 13))
    sizes = f'<sizes values="0 1 0 0;{small};22 30 {15 * SECOND} {30 * 2**21}"/>'
    xml = (FOLDER / "job.xml").read_text()
    for pattern, replacement in [(' memory="[^"]*"', ' memory="0 0 0 0;600 20000000 8000000 2"'),
                                 ('(<fact kind="cpus"[^>]*>\\s*)*<metric ', cores + hang + "<metric "),
                                 ('<node [^>]*name="reduce"[^>]*>', r"\g<0>" + sizes)]:
        xml = re.sub(pattern, replacement, xml, count=1)
    (FOLDER / "edited").write_text(xml)
    nestlog("convert", "edited", "-o", "machine.xml")


def write_busy():
    """Adds what a driven clock cannot record. All get 1,024 rows of files, and in `work` a team of two threads, of
    which one waits for half of it. In sleepy.xml, rank 0 is blocked for all of `nap`, and rank 1 for 1.5 s and without
    a core for 1 s. In totals.xml only the kernel's totals say that each was blocked for 3 s."""
    xml = (FOLDER / "busy.xml").read_text()

    def inside(name, text, child):
        return re.sub(f'<node [^>]*name="{name}"[^>]*>', lambda tag: tag[0] + child, text)

    def file(name, ranks, files, values, slowest, caller):
        found = re.search(f'name="{caller}"[^>]* hash="(\\w+)"', xml)
        return (f'<file name={quoteattr(name)} rank-count="{ranks}" {files} values="{values}" slowest="{slowest}"'
                f' caller="{int(found[1], 16) if found else 1} 1"/>')

    def convert(name, text):
        (FOLDER / "edited").write_text(re.sub(r"(?<=\d)G\b", "000000000", text))
        nestlog("convert", "edited", "-o", f"{name}.xml")

    files = [
        file("/in/" + MARKUP[0], 2, 'files="1"', "2 0 0;2 0 0;2 1G 4000;0 0 0;0 0 0;0 0 0", "0 500000000", "fread"),
        file("/out/u.#", 1, 'files="300" estimate="true"', "300 0 0;300 0 0;0 0 0;600 2G 6000000;3 1G 0;0 0 0", "1 3G",
             "MPI_File_write"),
        *(file("/tmp/" + "".join(letters), 1, 'files="1"', "1 1000 0" + ";0 0 0" * 5, "0 1000", "gone")
          for letters in list(itertools.product("abcd", repeat=5))[:1022])]
    xml = inside("work", xml, '<team threads="2" values="4G 8G 2G 0 2G 0"/>')
    xml = xml.replace("</run>", "".join(files) + "</run>", 1)
    convert("busy", xml)
    cores = '<cores count="2" cpu="14G 7G 0 7G 0 0" queue="0 0 0 0 0 0" values="0 7G 0;1 7G 0" blocked="6G 3G 3G"/>'
    convert("totals", xml.replace("<timeline ", cores + "<timeline ", 1))
    xml = xml.replace("<timeline ", '<fact kind="sampled" name="wall-time" ranks="0-1"/><timeline ', 1)
    xml = re.sub('(<node [^>]*name="nap"[^>]*>\\s*<moments)', r'\1 activity="blocked"', xml)
    convert("sleepy", inside("nap", xml, '<activities values="0 4 5G;0 5 1G;1 4 3500000000;2 4 1500000000;2 5 1G"/>'))
    write_tables("sleepy")


def main():
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    play("job", job(), 4)
    play("faster", job(slowest=4, last="checkpoint"), 4, NESTLOG_DETAIL="none")
    play("ages", ages(), 3)
    play("lookalikes", lookalikes(), NESTLOG_OUTPUT="lookalikes.folded")
    play("empty", alone().finalize())
    play("threads", threads())
    play("hybrid", hybrid(), 2)
    play("unkept", hybrid(), 2, NESTLOG_DETAIL="0")
    play("bare", hybrid(), 2, NESTLOG_DETAIL="none")
    play("march", march(), 2)
    play("turns", turns(), 2)
    (FOLDER / "library.folded").write_text(library())
    nestlog("convert", "library.folded", "-o", "library.xml")
    play("templates", templates())
    play("scattered", scattered().die(), 6, status=None, NESTLOG_SPOOL="scattered")
    nestlog("recover", "scattered", "-o", "scattered.xml")
    play("names", names())
    play("cycle", recursion(3, SECOND))
    play("deep", recursion(1000, SECOND))
    play("killed", stuck_job(3, odd_rank=2).die(), 3, status=None, NESTLOG_SPOOL="spool")
    nestlog("recover", "spool", "-o", "killed.xml")
    run(BUILD / "bin/poisson", "--size", 128, "--imbalance", 2, ranks=3, env={"NESTLOG_OUTPUT": "solver.xml"})
    run(BUILD / "tests/scale/simulate", 1000, 120, "alternate", "sampled.xml", "timeline")
    run(BUILD / "tests/scale/simulate", 2048, 3, "equal", "grid.xml", "messages")
    run(BUILD / "tests/scale/simulate", 40, 3, "own", "numbered.xml")
    sent = run(NESTLOG, "run", "-o", "messages.xml", "--", BUILD / "tests/adapters/messages", ranks=4).stdout
    (FOLDER / "messages.txt").write_text(sent)
    for name in "solver", "sampled":
        write_tables(name)
    nestlog("convert", harness.SOURCE / "tests/command/stored/1.1-functions.xml", "-o", "functions.xml")
    nestlog("convert", "job.xml", "--rank", 3, "-o", "part.xml")
    write_machine()
    play("busy", busy(), 2)
    write_busy()
    nestlog("convert", harness.SOURCE / "tests/command/stored/1.1-timeline.xml", "-o", "old.xml")
    nestlog("convert", "names.xml", "-o", "names.html")
    nestlog("convert", "job.xml", "-o", "job.html,job.folded,job.speedscope.json,petsc-xml:job.petsc")
    nestlog("convert", "job.folded", "-o", "folded.xml")
    (FOLDER / "wide.folded").write_text("".join(f"f{i} 1\n" for i in range(5000)))
    nestlog("convert", "wide.folded", "-o", "wide.xml")
    nestlog("convert", "job.petsc", "-o", "petsc.xml")
    nestlog("diff", "job.xml", "faster.xml", "-o", "diff.html,diff.xml")
    nestlog("diff", "job.xml", "job.folded", "-o", "unlike.html")
    nestlog("diff", "petsc.xml", "job.xml", "-o", "estimated.html")
    nestlog("diff", "job.xml", "job.xml", "-o", "same.html")
    for name, ranks, slowness in ("size1", 1, 1), ("size2", 2, 1), ("size2-slow", 2, 1.2), ("size4", 4, 1):
        play(name, amdahl(ranks, slowness), ranks)
    nestlog("scale", *sorted(FOLDER.glob("size*.xml")), "-o", "scaling.html,scaling.xml")
    nestlog("diff", "busy.xml", "size4.xml", "-o", "activities.html")
    nestlog("scale", "petsc.xml", "-o", "one_size.html")
    summaries.write_site(FOLDER / "surveys/site")
    (FOLDER / "surveys/site/<b>.xml").touch()
    nestlog("survey", "surveys/site", "-o", "surveys/all.html,surveys/all.xml")
    nestlog("survey", "surveys/site/1.xml", "--since", "2030-01", "-o", "surveys/none.html")
    nestlog("survey", harness.SOURCE / "tests/command/stored", "-o", "surveys/old.html")
    samples_of_runs.write(FOLDER, play, nestlog)
    samples_of_code.write(FOLDER, play, nestlog)
    (FOLDER / "damaged.html").write_text((FOLDER / "job.html").read_text().replace("</nodes>", "", 1))


if __name__ == "__main__":
    main()
