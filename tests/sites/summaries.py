"""Files that have a profile's summary, and nothing after it."""
from xml.sax.saxutils import quoteattr

from support.harness import SECOND

HOUR = 3600 * SECOND


def head(program, user, started, cores, hours=1, lost=0.25, to="mpi", **more):
    """`lost` is the share of the run that goes `to` that activity."""
    elapsed = round(hours * HOUR)
    values = {"program": program, "user": user, "started": f"{started}T12:00:00Z", "elapsed": elapsed, "ranks": cores,
              "recorded": cores, "cores": cores, "compute": elapsed - round(elapsed * lost), "mpi": 0,
              to: round(elapsed * lost), **more}
    attributes = " ".join(f"{name}={quoteattr(str(value))}" for name, value in values.items() if value is not None)
    return f'<?xml version="1.0"?>\n<nestlog version="1.2">\n<summary {attributes}/>\n<run ranks="0" thresho'


def write_site(folder):
    """Of 1000 core-hours 350 are lost: wrf 200 of 400, lmp 100 of 400, and pw.x 50 of 200."""
    runs = [head("wrf", "alice", "2026-01-05", 100, lost=0.5, to="files", account="climate", job=1,
                 finding="one-writer"),
            head("wrf", "alice", "2026-02-05", 300, lost=0.5, to="files", account="climate", job=2,
                 finding="one-writer"),
            head("lmp", "bob", "2026-01-31", 100, job=3, finding="unmarked"),
            head("lmp", "bob", "2026-02-01", 100, job=4, finding="unmarked"),
            head("lmp", "alice", "2026-02-10", 100, hours=2, account="climate", job=5, finding="late-rank"),
            head("pw.x", "carol", "2026-03-01", 200, job=6, step=1, ending="SIGTERM")]
    folder.mkdir(parents=True, exist_ok=True)
    for job, text in enumerate(runs, 1):
        (folder / f"{job}.xml").write_text(text)
