"""slow_link.py BYTES_PER_SECOND COMMAND…: runs the command, and lets its output through no faster than that."""

import os
import subprocess
import sys
import time

child = subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE)
assert child.stdout
while chunk := os.read(child.stdout.fileno(), 1024):
    time.sleep(len(chunk) / float(sys.argv[1]))
    os.write(1, chunk)
