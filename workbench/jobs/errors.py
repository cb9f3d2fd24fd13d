"""The ways in which a model can fail to appear. Bad input is `workbench.data.errors.InputError`."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from workbench.api.tracebacks import authors_traceback
from workbench.api.training import CannotFit
from workbench.data.errors import InputError
from workbench.jobs.output import Output, emit

T = TypeVar("T")


class ModelError(Exception):
    """A model or its plugin failed. `details` is a traceback for the plugin's author."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details


class NeedsData(InputError):
    """A dataset that has nothing to fit yet. The message says what to add."""


class Cancelled(ModelError):
    """The work was stopped before its end."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)


class Refused(ModelError):
    """An algorithm declined its data or its parameters, and said why."""


class TooManyRows(Refused):
    """The method would exhaust memory. A sample of `limit` rows would not."""

    def __init__(self, message: str, limit: int = 0) -> None:
        super().__init__(message)
        self.limit = limit


def cause(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"it tried to exit the program (status {error.code})"
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    return f"{type(error).__name__}: {error}".removesuffix(": ")


@contextmanager
def blamed_on(culprit: str, action: str) -> Iterator[None]:
    """Turn whatever a plugin's code raises into a `ModelError` that names it.

    A third party's traceback is output too, since many callers keep only the message.
    """
    try:
        yield
    except (ModelError, InputError):
        raise
    except CannotFit as error:
        raise Refused(str(error)) from error
    except (Exception, SystemExit) as error:
        message = f"{culprit} failed in {action}: {cause(error)}"
        if own := authors_traceback(error):
            emit(Output(culprit, own, is_traceback=True))
        raise ModelError(message, own or traceback.format_exc()) from error


def attempt(function: Callable[..., T], *arguments: object) -> T | Exception:
    """The result, or else why the input or the model was refused."""
    try:
        return function(*arguments)
    except (InputError, ModelError) as error:
        return error
