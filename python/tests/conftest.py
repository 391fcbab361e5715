import json
import os
import subprocess

import networkx as nx
import pytest


@pytest.fixture
def lesmis():
    """A weighted graph whose nodes are names, in no alphabetical order."""
    return nx.les_miserables_graph()


@pytest.fixture
def command():
    """Runs the program in the variable THERMODULARITY, and returns its JSON."""
    if "THERMODULARITY" not in os.environ:
        pytest.skip("set THERMODULARITY to the path of the command")

    def run(*arguments):
        line = [os.environ["THERMODULARITY"], *map(str, arguments), "--json"]
        return json.loads(subprocess.run(line, check=True, capture_output=True).stdout)

    return run
