"""Lets a command take a dataclass of options as one parameter. typer itself knows only single ones."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    own = inspect.signature(command).parameters
    kinds: dict[str, Any] = {name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)}
    groups = {name: inspect.signature(kind).parameters for name, kind in kinds.items()}

    @functools.wraps(command, assigned=("__name__", "__doc__"))
    def flat(**given: object) -> None:
        gathered = {name: kinds[name](**{each: given.pop(each) for each in group}) for name, group in groups.items()}
        command(**given, **gathered)

    members = [member for name in own for member in groups.get(name, {name: own[name]}).values()]
    vars(flat)["__signature__"] = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in members])
    flat.__annotations__ = {each.name: each.annotation for each in members}
    return flat
