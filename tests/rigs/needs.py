"""A test that lacks its program or data skips with the reason. In CI it fails."""

import os
import shutil
from pathlib import Path

import pytest


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or lacking(f"{name} is not installed")


def shared_path(variable):
    """These are not ours to publish, so a clone may lack them even in CI. Once named, one must be there."""
    path = Path(os.environ.get(variable) or pytest.skip(f"{variable} is not set"))
    return path.resolve(strict=True)
