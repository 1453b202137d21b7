import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore")
def test_the_examples_run_in_their_order(monkeypatch):
    monkeypatch.setenv("EVOSCOPE_PROGRAM", "true")
    shutil.copy(ROOT / "resources/python/xor.cfg", ".")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)
    assert len(examples) >= 6
    assert {"route.evo", "pycma.evo", "xor.evo"} <= {path.name for path in Path().glob("*.evo")}
