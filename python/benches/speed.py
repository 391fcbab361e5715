"""Time the way from each kind of source to labels, against igraph's Leiden on its own graph.

usage: python speed.py EDGE_LIST...   (two columns of numbered nodes)
"""

import sys
import time

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp

import thermodularity as tm


def timed(work, runs):
    """The median CPU milliseconds of some runs, and their results. Each gets a seed."""
    times, results = [], []
    for seed in range(runs):
        start = time.process_time()
        results.append(work(seed))
        times.append(1000 * (time.process_time() - start))
    return np.median(times), results


def compare(path):
    frame = pd.read_csv(path, sep=r"\s+", usecols=[0, 1], names=["source", "target"], comment="#")
    graph = tm.Graph(frame, repeats="once", drop_loops=True)
    (sources, targets, _), nodes = graph.edges, graph.node_count
    half = sp.coo_array((np.ones(len(sources)), (sources, targets)), shape=(nodes, nodes))
    matrix, theirs = (half + half.T).tocsr(), ig.Graph(nodes, np.column_stack([sources, targets]))
    runs = 1 if nodes > 500_000 else 5
    print(f"{path}: {nodes} nodes, {len(sources)} edges")
    searches = {
        "ours": lambda seed: tm.optimize(matrix, quick=True, seed=seed, threads=1).best.membership,
        "igraph": lambda _: theirs.community_leiden("modularity", n_iterations=2).membership,
    }
    for name, search in searches.items():
        milliseconds, labels = timed(search, runs)
        q = np.mean([theirs.modularity(list(it)) for it in labels])
        print(f"  {name}: {milliseconds:.1f} ms, Q = {q:.5f}")
    sources = {"SciPy": matrix, "pandas": frame, "igraph": theirs, "a file": path}
    if nodes < 500_000:
        sources["NetworkX"] = nx.from_pandas_edgelist(frame)
    for name, source in sources.items():
        milliseconds, _ = timed(lambda _, source=source: tm.Graph(source), runs)
        print(f"  reading {name}: {milliseconds:.2f} ms")


if __name__ == "__main__":
    for path in sys.argv[1:]:
        compare(path)
