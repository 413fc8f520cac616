"""How a stream's response works with the server that sends it."""

from blackjack.web import event_stream


def test_a_hang_up_cannot_interrupt_a_stream_until_it_has_subscribed():
    steps = []

    def updates():
        steps.append("subscribed")
        yield None
        steps.append("waited")
        yield None

    environ = {"blackjack.watch_for_hang_up": lambda: steps.append("watched")}
    response = event_stream.response(environ, updates())
    assert list(response.iter_encoded()) == [event_stream.HEARTBEAT] * 2
    assert steps == ["subscribed", "watched", "waited"]
