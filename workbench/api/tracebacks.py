"""Tracebacks for a plugin's author, who has no use for the program's own frames."""

from traceback import StackSummary, TracebackException, walk_tb

_CALLERS = "workbench", "contextlib", "functools", "importlib", "_frozen_importlib", "pluggy"


def authors_traceback(error: BaseException) -> str:
    """The traceback of the plugin's own lines, or "" if no third party's code raised it."""
    report = TracebackException.from_exception(error)
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in walk_tb(error.__traceback__))
    packages = [module.partition(".")[0] for module in modules]
    first = next((each for each in packages if each not in _CALLERS), "")
    if first == "workbench_builtin" or not (first or isinstance(error, SyntaxError)):
        return ""
    frames = zip(report.stack, packages, strict=False)
    report.stack = StackSummary(frame for frame, package in frames if package not in _CALLERS)
    return "".join(report.format())
