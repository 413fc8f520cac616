"""No module of the package imports itself, however indirectly. import-linter orders only the folders."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def test_there_is_no_import_cycle():
    # The graph includes imports inside functions and under TYPE_CHECKING.
    graph = grimp.build_graph("blackjack", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "blackjack.store.commit" in imports["blackjack.service.transaction"]
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail("Each of these imports the next: " + ", ".join(reversed(error.args[1])))
