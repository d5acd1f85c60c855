"""One person's data: export and erasure."""

from jeolai.api.requests import signed_router

router = signed_router("actors")
