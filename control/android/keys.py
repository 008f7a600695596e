"""The user's own ADB key, so that a device which trusts their adb trusts the bot, and the other way round."""

import tempfile
import threading
from pathlib import Path

from adb_shell.auth.keygen import keygen, write_public_keyfile
from adb_shell.auth.sign_pythonrsa import PythonRSASigner

from ...basics.files import replacing

_making = threading.Lock()


def signers() -> list[PythonRSASigner]:
    private, public = _paths()
    return [PythonRSASigner.FromRSAKeyPath(str(private))] if private.is_file() and public.is_file() else []


def make_key() -> None:
    """Whichever half is missing, where adb would make it. A private key is never replaced."""
    private, public = _paths()
    with _making:
        if not private.is_file():
            private.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=private.parent) as unreadable_by_others:
                keygen(str(new := Path(unreadable_by_others, private.name)))
                new.chmod(0o600)
                new.replace(private)
        with replacing(public) as partial:
            write_public_keyfile(str(private), str(partial))


def _paths() -> tuple[Path, Path]:
    folder = Path.home() / ".android"
    return folder / "adbkey", folder / "adbkey.pub"
