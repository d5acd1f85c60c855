"""Which addresses a server may be installed from."""

import re
from collections.abc import Sequence

from jeolai_core.base.errors import BadRequest, Forbidden

URL_CHARACTERS = 500
# The instructor must be able to read where it leads: no user name, space or look-alike letter.
_PLAIN_URL = re.compile(r"https?://[\w.:\[\]-]+(?:[/?][!-\"$-\[\]-~]*)?", re.ASCII | re.IGNORECASE)


def checked_url(url: str, allowed_hosts: Sequence[str]) -> str:
    """The address as it will be requested."""
    if not allowed_hosts:
        message = "No server can be installed: policy.yaml lists no host under mcp.allowed_hosts."
        raise Forbidden(message, code="host_not_allowed")
    import httpx2

    unusable = BadRequest("url: give a plain http or https address.", code="invalid_arguments")
    if len(url) > URL_CHARACTERS or not _PLAIN_URL.fullmatch(url):
        raise unusable
    try:
        # The parser that will connect, so that no two readings of one address can differ.
        parsed = httpx2.URL(url)
        host = parsed.raw_host.decode()
    except (httpx2.InvalidURL, ValueError):
        raise unusable from None
    host = f"[{host}]" if ":" in host else host
    port = {"http": 80, "https": 443}[parsed.scheme] if parsed.port is None else parsed.port
    if not 0 < port < 2**16:
        raise unusable
    if host not in allowed_hosts and f"{host}:{port}" not in allowed_hosts:
        message = f"{host}:{port} is not listed under mcp.allowed_hosts in policy.yaml."
        raise Forbidden(message, code="host_not_allowed")
    return str(parsed)
