"""Prints a result as timing.c does."""


def show(name, value, unit, at_most=None, at_least=None, aside=""):
    verdict = ""
    if at_most is not None:
        verdict = f"at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    elif at_least is not None:
        verdict = f"at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    figure = f"{value:8d}" if isinstance(value, int) else f"{value:8.2f}"
    print(f"{name:46} {figure} {unit:9} {verdict:22} {aside}".rstrip(), flush=True)
