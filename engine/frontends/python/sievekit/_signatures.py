"""What help() shows of a function's parameters."""

import inspect
from collections.abc import Iterable


def hide_annotations(members: Iterable[object]) -> None:
    """The annotations are for type checkers: written out, they would fill the first screen of every help page."""
    for member in members:
        if inspect.isclass(member):
            hide_annotations(filter(inspect.isfunction, vars(member).values()))
        elif inspect.isfunction(member):
            parameters = inspect.signature(member).parameters.values()
            plain = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
            member.__dict__["__signature__"] = inspect.Signature(plain)
