"""Serve one grader: read a batch from each line of input, and answer with scores and seconds."""

import importlib
import json
import os
import sys
import time
from pathlib import Path

name, exercise, work = sys.argv[1:]
answers = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)  # whatever a grader prints goes to the log
mark = importlib.import_module(f"bench.graders.{name}").prepare(Path(exercise), Path(work))
for line in sys.stdin:
    sources = json.loads(line)
    start = time.perf_counter()
    scores = mark(sources)
    print(json.dumps([scores, time.perf_counter() - start]), file=answers)
