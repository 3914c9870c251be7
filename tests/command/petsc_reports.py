"""Small reports in PETSc's two layouts: 10 s, on 2 ranks unless they say otherwise."""


def measure(name, value):
    if isinstance(value, tuple):
        parts = zip(["avgvalue", "minvalue", "maxvalue", "minloc", "maxloc"], value)
    else:
        parts = [("value", value)]
    return f"<{name}>" + "".join(f"<{part}>{figure}</{part}>" for part, figure in parts) + f"</{name}>\n"


def event(name, time, *children, **measures):
    inner = f"<events>\n{''.join(children)}</events>" if children else ""
    figures = "".join(measure(title, value) for title, value in {"time": time, **measures}.items())
    return f"<event>\n<name>{name}</name>\n{figures}{inner}</event>\n"


def report(*events, after="", ranks=2):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<?xml-stylesheet type="text/xsl" href="performance_xml2html.xsl"?>
<root><petscroot>
<runspecification><executable>./bin/cavity</executable><nprocesses>{ranks}</nprocesses></runspecification>
<timertree><totaltime>10.000000</totaltime><timethreshold>0.010000</timethreshold>
{''.join(events)}</timertree>{after}
</petscroot></root>
"""


# Its `other` is a maximum over ranks, so the children of KSPSolve add up to more than it.
NEW_LAYOUT = report(
    event("KSPSolve", "80.",
          event("MatMult", ("50.", "40.", "60.", 1, 0), ncalls="12.", mflops="2.5e+02"),
          event("self", "25."),
          event("other", "9.", ncalls="3."),
          ncalls="4."),
    event("self", "20."))

OLD_LAYOUT = report(
    event("KSPSolve", "80.",
          event("MatMult   ", ("50.", "40.", "60.", 1, 0), ncalls="12.", mflops="2.5e+02"),
          event("self", "25."),
          event("KSPSolve: other-timed", "5."),
          ncalls="4."),
    after=f"<selftimertable><totaltime>10.0</totaltime>{event('MatMult', '50.', mflops='-1.')}</selftimertable>")
