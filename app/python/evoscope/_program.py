"""The desktop program, which shows runs and draws their pictures."""

import os
import shutil
import subprocess
import warnings
from pathlib import Path

MISSING = (
    "The desktop program is not installed. Build it with ./run in Evoscope's source folder, and put the folder "
    "build on your PATH, or name the program in EVOSCOPE_PROGRAM."
)


def find() -> str | None:
    return shutil.which(os.environ.get("EVOSCOPE_PROGRAM", "evoscope"))


def watch(path: Path | None) -> None:
    program = find()
    if program is None or path is None:
        warnings.warn(f"The run cannot be watched. {MISSING if path else 'It has no file.'}", stacklevel=5)
        return
    # In a process group of its own, so that Ctrl-C stops the run and leaves the window.
    os.posix_spawn(program, [program, str(path.absolute())], os.environ, setpgroup=0)


def call(*arguments: str | Path) -> None:
    program = find()
    if program is None:
        raise RuntimeError(f"Pictures are drawn by the desktop program. {MISSING} run.plot() needs only Matplotlib.")
    done = subprocess.run([program, *arguments], capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise (ValueError if done.returncode == 2 else RuntimeError)(done.stderr.strip().removeprefix("evoscope: "))
