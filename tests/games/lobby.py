"""Making and changing games."""


def create(operator, id="vip", **fields):
    return operator.post(
        "games", **{"id": id, "name": "VIP", "ruleset": "classic", "currency": "PLAY"} | fields
    )


def change(operator, game="vip", /, **fields):
    return operator.patch(f"games/{game}", **fields)


def set_rules(operator, game="vip", **rules):
    return change(operator, game, rules=rules).ok()


def ids(caller, path="games", **query):
    return [each["id"] for each in caller.get(path, **query).ok()["data"]]
