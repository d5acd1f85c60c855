"""Where the server can be reached. No outside service is asked."""

import re
import socket
from ipaddress import IPv4Address, ip_address

import psutil

EVERY_INTERFACE = ("", "0.0.0.0", "::")
# Adapters of containers, virtual machines and VPNs: Unix names by their start, Windows by a word.
_VIRTUAL = re.compile(
    r"^(br-|bridge|veth|virbr|vnic|vmenet|lx[cd]|incus|cni|podman|flannel|cali"
    r"|u?tun|tap|wg|zt|feth|ppp|ipsec|gpd|cscotun)"
    r"|docker|vmware|vmnet|vbox|virtual|hyper-v|parallels|loopback|bluetooth"
    r"|vpn|tailscale|zerotier|wireguard|wintun|nordlynx|mullvad|hamachi|warp",
    re.IGNORECASE,
)
_WIFI = re.compile(r"wl|wi-?fi|en0$", re.IGNORECASE)


def lan_addresses() -> list[str]:
    """This machine's addresses on its networks, the likeliest one for the room first."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (_unlikeliness(name, address), str(address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not (address := IPv4Address(entry.address)).is_loopback and not address.is_link_local
    ]
    return [address for *_, address in sorted(found)]


def _unlikeliness(adapter: str, address: IPv4Address) -> tuple[bool, ...]:
    """A name may tell nothing: Windows calls VirtualBox's adapter "Ethernet 2". But on a network
    that the laptop makes for its own guests it is the router, and so has the first address."""
    is_router = address.packed[-1] == 1
    return (
        bool(_VIRTUAL.search(adapter)),
        is_router,
        not address.is_private,
        not _WIFI.match(adapter),
    )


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
