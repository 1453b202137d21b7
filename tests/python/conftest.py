import json
import os
import shutil
import subprocess

import pytest


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("MPLBACKEND", "Agg")


@pytest.fixture
def program():
    """Runs a command of the desktop program, and returns its JSON or its error."""
    path = shutil.which(os.environ.get("EVOSCOPE_PROGRAM", "evoscope"))
    if path is None:
        pytest.skip("EVOSCOPE_PROGRAM does not name the program.")

    def call(*arguments):
        done = subprocess.run([path, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
        return json.loads(done.stdout) if done.returncode == 0 else done.stderr

    return call
