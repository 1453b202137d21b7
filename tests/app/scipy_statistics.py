"""For each pair of lines in a file, each a sample, prints SciPy's p, U and the first's median with its interval."""

import sys

from scipy import stats

with open(sys.argv[1], encoding="utf-8") as file:
    samples = [[float(word) for word in line.split()] for line in file]
for a, b in zip(samples[::2], samples[1::2]):
    test = stats.mannwhitneyu(b, a)
    interval = stats.quantile_test(a, p=0.5).confidence_interval(0.95)
    print(test.pvalue, test.statistic, interval.low, interval.high)
