"""Random ids that people can read aloud and type."""

import secrets

_UNMISTAKABLE = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def new_code(length: int) -> str:
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(length))
