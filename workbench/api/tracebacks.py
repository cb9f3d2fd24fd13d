"""Tracebacks for a plugin's author, who has no use for the program's own frames."""

import traceback

_CALLERS = "workbench", "contextlib", "functools", "importlib", "_frozen_importlib", "pluggy"


def authors_traceback(error: BaseException) -> str:
    """The traceback from the plugin's own first line, or "" if no third party's code raised it."""
    trace, package = error.__traceback__, ""
    while trace:
        package = str(trace.tb_frame.f_globals.get("__name__")).partition(".")[0]
        if package not in _CALLERS:
            break
        trace = trace.tb_next
    if package == "workbench_builtin" or not (trace or isinstance(error, SyntaxError)):
        return ""
    return "".join(traceback.format_exception(type(error), error, trace))
