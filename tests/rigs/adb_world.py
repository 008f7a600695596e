"""A real adbd and adb server in namespaces of their own, and a way to run commands beside them."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from phone import PROGRAMS


class AdbWorld:
    def __init__(self, with_adbd, folder):
        self.with_adbd, self.folder, self.jar = with_adbd, folder, folder / "scrcpy's $(server); file"
        self.jar.write_bytes(b"PK" + bytes(90_000))
        for name in PROGRAMS:
            Path(shutil.copy(Path(__file__).with_name("device_program.py"), folder / name)).chmod(0o755)
        command = [with_adbd, folder, "sh", "-c", "echo ready; exec sleep infinity"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE)
        while (line := self._process.stdout.readline()) != b"ready\n":
            assert line, "adbd did not start"
        self.enter = ["nsenter", "--target", str(child_of(self._process)), "--net", "--pid", "--mount"]
        """The prefix of a command that is to run inside."""

    def shell(self, script):
        environment = os.environ | {"HOME": str(self.folder)}
        return subprocess.run([*self.enter, "sh", "-c", script], capture_output=True, text=True, env=environment).stdout

    def limit_link(self, bytes_per_s):
        """Slows all that adbd sends, in the kernel, so that its own buffers fill as they would on a slow link."""
        self.shell("tc qdisc del dev lo root")
        if bytes_per_s:
            assert "ok" in self.shell(
                "tc qdisc add dev lo root handle 1: htb"
                f" && tc class add dev lo parent 1: classid 1:1 htb rate {bytes_per_s:.0f}bps burst 66k cburst 66k"
                " && tc filter add dev lo parent 1: protocol all u32 match ip sport 5555 0xffff flowid 1:1 && echo ok"
            )

    def remove_gzip(self, removed):
        """The device otherwise has this computer's."""
        (gzip := self.folder / "gzip").unlink(missing_ok=True)
        if removed:
            gzip.symlink_to("/bin/false")

    def stall(self, entered, seconds):
        """Stops the command and not nsenter, which copies its child's stop and would do so again once woken."""
        os.kill(child_of(entered), signal.SIGSTOP)
        time.sleep(seconds)
        os.killpg(entered.pid, signal.SIGCONT)

    def drop_device(self):
        self.shell("kill $(cat /data/adbd.pid)")

    def wait_for_device(self):
        deadline = time.monotonic() + 20
        while "emulator-5554\tdevice" not in self.shell("adb start-server >/dev/null 2>&1; sleep 0.1; adb devices"):
            assert time.monotonic() < deadline, "the device did not come back"
            self.shell("adb kill-server")  # A new server looks for emulators at once.
            time.sleep(0.3)

    def close(self):
        with self._process:
            self._process.kill()


def child_of(process):
    return int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
