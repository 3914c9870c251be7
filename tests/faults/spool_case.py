"""What the tests of the spool share. Every job spools to the folder "spool"."""
import json
import os
import struct
import subprocess

from support.harness import BUILD, ENVIRONMENT, MPIEXEC, NESTLOG, SECOND, TIMEOUT, Case, run, started

CHURN = BUILD / "tests/churn"
NEVER_US = TIMEOUT * 10**6
# So that a sanitizer lets these signals end the process, as they would a user's.
PLAIN_DEATH = {name: "detect_leaks=0:handle_segv=0" for name in ("ASAN_OPTIONS", "TSAN_OPTIONS")}


def header_field(content, name, code):
    """Of a spool file. `code` is that of the module struct."""
    return struct.unpack_from(code, content, offsets_of(name)[0])[0]


def with_header_field(content, name, code, value):
    changed = bytearray(content)
    for offset in offsets_of(name):
        struct.pack_into(code, changed, offset, value)
    return bytes(changed)


def offsets_of(name):
    """A field of the heartbeat has two."""
    return json.loads(run([BUILD / "tests/spool_layout"]).stdout)[name]


def many_paths(script, count, start=0):
    for number in range(count):
        script.call(f"e{number}", start + 2 * number, start + 2 * number + 1)
    return script


def some_of_everything(script):
    script.metadata("grid", "fine").begin("[solve]").end("not open")
    for step in range(2):
        script.iteration().begin("step").add("io/written", 7, "B").call("reduce", 10 * step, 10 * step + 5, "mpi")
        script.at(10 * step + 9).end("step")
    script.on(1).call("only here", 20, 90)
    return script.at(100).end("[solve]")


def stuck_job(count, odd_rank):
    """One rank is in solve/halo/MPI_Waitall and the others in solve/norm, for 812 s less their rank. A user's clock
    is not read by the heartbeat, so a worker's begin is what tells the time."""
    script = started().begin("solve").call("done", 0, SECOND)
    for rank in range(count):
        script.on(rank).at((8 + rank) * SECOND)
        if rank == odd_rank:
            script.on(rank).begin("halo").begin("MPI_Waitall")
        else:
            script.on(rank).begin("norm")
    script.at(820 * SECOND).on(thread=1).begin("worker")
    return script.barrier()


class SpoolCase(Case):
    def spooled(self, script, ranks=None, outputs="run.csv,run.xml", status=None, **settings):
        return self.play(script, ranks, outputs, status, **{"NESTLOG_SPOOL": "spool", **PLAIN_DEATH, **settings})

    def nestlog(self, *arguments, status=0):
        return self.run_here(NESTLOG, *arguments, status=status)

    def recover(self, *arguments, status=0):
        return self.nestlog("recover", "spool", "-o", "got.csv,got.xml", *arguments, status=status)

    def spool_files(self):
        return sorted((self.folder / "spool").iterdir())

    def positions(self, name="got.xml"):
        return [position.get("text") for position in self.xml(name).findall("page/position")]

    def warnings(self, name="got.xml"):
        return [warning.get("text") for warning in self.xml(name).findall("page/warning")]

    def start(self, *command, ranks=None, **settings):
        """Starts a command, with pipes to it. It is ended with the test."""
        words = [str(word) for word in ([MPIEXEC, "-n", ranks] if ranks else []) + list(command)]
        env = {**ENVIRONMENT, "NESTLOG_SPOOL": "spool", "NESTLOG_OUTPUT": "run.csv", **settings}
        process = subprocess.Popen(words, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                                   stderr=subprocess.DEVNULL, env=env)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.terminate)
        return process

    def start_script(self, script, ranks=None):
        """Returns the process once it has come to the script's first `wait`."""
        path = self.folder / f"{len(self.files())}.play"
        path.write_text("".join(script.lines))
        process = self.start(self.player, path, ranks=ranks)
        self.assertRegex(process.stdout.readline(), "waits")
        return process

    def go_on(self, process):
        """Lets the script go on from a `wait` to the next, and returns what it prints first."""
        print(file=process.stdin, flush=True)
        return process.stdout.readline()


def thread_count(process):
    return len(os.listdir(f"/proc/{process.pid}/task"))
