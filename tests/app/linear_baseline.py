"""Prints the validation score of scikit-learn's linear model on a table, for the split that a run reports."""

import csv
import json
import sys

from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

with open(sys.argv[2], encoding="utf-8") as summary:
    split = json.load(summary)["table"]
with open(sys.argv[1], newline="", encoding="utf-8") as table:
    rows = list(enumerate(csv.DictReader(table), start=2))


def examples(for_validation: bool) -> tuple[list[list[float]], list[float | str]]:
    held_out = set(split["validation_lines"])
    chosen = [row for line, row in rows if (line in held_out) == for_validation]
    labels = [row[split["label"]] if split["classes"] else float(row[split["label"]]) for row in chosen]
    return [[float(row[name]) for name in split["inputs"]] for row in chosen], labels


model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=5000) if split["classes"] else Ridge())
print(model.fit(*examples(False)).score(*examples(True)))
