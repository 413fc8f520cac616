"""Reading the reply to INFO."""


def parse_info(reply: bytes) -> dict[str, str]:
    return dict(line.partition(":")[::2] for line in reply.decode(errors="replace").splitlines())
