"""A constructor's arguments, with their defaults, types and documentation."""

import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any, get_type_hints

from workbench.api.constructors.values import Values, from_annotation, from_constraints, from_text

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Argument:
    name: str
    default: Any
    values: Values = field(default_factory=Values)
    documentation: str = ""


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """A method's parameters after `self`."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        # By default, a name that is imported only for type checkers would raise.
        signature = inspect.signature(function, annotation_format=Format.FORWARDREF)
    else:
        signature = inspect.signature(function)
    return list(signature.parameters.values())[1:]


def arguments_of(cls: type) -> dict[str, Argument]:
    """Those that can be given by name, including what `**kwargs` hands on to a base class."""
    texts = [text for base in cls.__mro__ for text in _documentation(base)]
    # Private, but only a source of better controls.
    constraints = getattr(cls, "_parameter_constraints", {})
    found: dict[str, Argument] = {}
    for constructor, each in _declared(cls):
        written, documentation = next(filter(None, (_entry(each.name, t) for t in texts)), ("", ""))
        rules = constraints.get(each.name)
        ruled = from_constraints(rules) if type(rules) is list else Values()
        annotated, described = from_annotation(_annotation(constructor, each)), from_text(written)
        if annotated.is_text and not annotated.words:
            annotated = replace(annotated, words=described.words)
        # Constraints are complete: where they allow no plain value, the documentation cannot.
        values = ruled if type(rules) is list else annotated or described
        found.setdefault(each.name, Argument(each.name, each.default, values, documentation))
    return found


def _declared(cls: type) -> Iterator[tuple[Any, inspect.Parameter]]:
    for base in cls.__mro__[:-1]:
        if constructor := vars(base).get("__init__"):
            declared = parameters_of(constructor)
            named = (p for p in declared if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY))
            for each in named:
                # What a base class requires, its subclass supplies.
                if each.default is not REQUIRED or constructor is cls.__init__:  # type: ignore[misc]
                    yield constructor, each
            if not any(each.kind is each.VAR_KEYWORD for each in declared):
                return


def _annotation(constructor: Any, parameter: inspect.Parameter) -> Any:
    """Each is resolved alone, so that one with an unknown name costs the others nothing."""
    holder = SimpleNamespace(__annotations__={"it": parameter.annotation})
    try:
        return get_type_hints(holder, getattr(inspect.unwrap(constructor), "__globals__", {}))["it"]
    except Exception:
        return parameter.annotation


def _documentation(cls: type) -> list[str]:
    texts = getattr(vars(cls).get("__init__"), "__doc__", None), vars(cls).get("__doc__")
    return [inspect.cleandoc(text) for text in texts if isinstance(text, str)]


def _entry(name: str, text: str) -> tuple[str, str] | None:
    """An argument's type and its description, in NumPy's, Google's or Sphinx's style."""
    head = rf"^( *)(?::param (?:(\w+) )?{name}|{name}(?: \((.*?)\))?)( *):(.*)\n?"
    if not (found := re.search(head + r"((?:(?: *\n)*\1 +\S.*\n?)*)", text, re.MULTILINE)):
        return None
    _, sphinx_type, google_type, gap, rest, below = found.groups("")
    below = textwrap.dedent(re.sub(r"(?m)^ *\.\. version.*\n", "", below))
    if gap or (below and re.search(r"^ *-{3,}$", text, re.MULTILINE)):
        return rest, below.strip()
    return sphinx_type or google_type, f"{rest}\n{below}".strip()
