"""judge_plan.py FILE.vrp PLAN.sol ROUNDING: prints what PyVRP makes of a plan, in the file's own units."""

import json
import sys

import pyvrp

rounding, scale = {"nearest": ("round", 1), "tenths": ("dimacs", 10), "none": ("exact", 1000)}[sys.argv[3]]
data = pyvrp.read(sys.argv[1], round_func=rounding)
plan = pyvrp.read_solution(sys.argv[2], data)
cost = plan.distance_cost() + plan.fixed_vehicle_cost() + plan.uncollected_prizes()
print(json.dumps({"cost": cost / scale, "feasible": int(plan.is_feasible())}))
