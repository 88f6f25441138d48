"""Fits boosted trees with LightGBM, for forest.go.

Usage: fit_trees.py WIDTH

Standard input has rows of little-endian 32-bit floats: a target from 0 to 1, a weight, and WIDTH features. Standard
output gets LightGBM's JSON form of the trees.
"""

import json
import sys

import lightgbm
import numpy

TREES = 160

width = int(sys.argv[1])
rows = numpy.frombuffer(sys.stdin.buffer.read(), dtype="<f4").reshape(-1, width + 2)
settings = {
    "objective": "cross_entropy",
    "num_leaves": 48,
    "max_depth": 8,
    "learning_rate": 0.06,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 60,
    "lambda_l2": 25,
    "max_bin": 63,
    "use_missing": False,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}
model = lightgbm.train(settings, lightgbm.Dataset(rows[:, 2:].copy(), rows[:, 0].copy(), weight=rows[:, 1].copy()), TREES)
json.dump([tree["tree_structure"] for tree in model.dump_model()["tree_info"]], sys.stdout)
