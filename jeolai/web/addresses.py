"""Where the server can be reached. No outside service is asked."""

import socket
from ipaddress import IPv4Address, ip_address

import psutil

EVERY_INTERFACE = ("", "0.0.0.0", "::")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun", "tailscale", "wg")


def lan_addresses() -> list[str]:
    """This machine's addresses on its networks, the likeliest one for the room first."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not (address := IPv4Address(entry.address)).is_loopback and not address.is_link_local
    ]
    return [address for *_, address in sorted(found)]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def local_url(host: str, port: int) -> str:
    return _url("localhost" if host in EVERY_INTERFACE else host, port)


def room_urls(host: str, port: int) -> list[str]:
    """Every address that attendees might reach, the likeliest first."""
    hosts = lan_addresses() if host in EVERY_INTERFACE else [host]
    return [_url(each, port) for each in hosts or ["localhost"]]


def room_url(host: str, port: int) -> str:
    return room_urls(host, port)[0]


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
