"""The console's benchmark has something to show on every page, including those added after it was written."""

from bench.archive.console import one_of_everything, paths_to_time
from blackjack.store.keys import Book
from tests.console.walk import receiver


def test_every_page_that_the_benchmark_times_opens(studio, operator, operator_name, staff):
    ann = operator.acting_for("ann")
    round = ann.play_out(ann.post("rounds", amount=1000, deal=True).ok())["id"]
    with receiver() as endpoint:
        paths = paths_to_time(one_of_everything(operator, endpoint.url, round, "ann"))
        studio.caught_up(Book.of(operator_name, live=False))
        statuses = {name: staff.open(path).status for name, path in paths.items()}
    assert {name: status for name, status in statuses.items() if status != 200} == {}
