"""The real command in a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(home, log, *arguments):
    """Yields the process and its address. What it says on standard error goes to `log`."""
    command = [sys.executable, "-m", "bskywordle", "dashboard", "--port", "0", *arguments]
    env = os.environ | {"BSKYWORDLE_HOME": str(home)}
    with (
        log.open("a") as errors,
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        try:
            address = re.search(r"(http\S+)/", process.stdout.readline().decode())
            assert address, log.read_text()
            yield process, address[1]
        finally:
            process.kill()
