"""Which of the laptop's addresses the QR code carries."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from jeolai.site.addresses import lan_addresses


@pytest.fixture
def listed(monkeypatch):
    def addresses_of(adapters):
        entries = {
            name: [SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in adapters.items()
        }
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
        up = dict.fromkeys(adapters, SimpleNamespace(isup=True))
        monkeypatch.setattr(psutil, "net_if_stats", lambda: up)
        return lan_addresses()

    return addresses_of


@pytest.mark.parametrize("real", ["en7", "Ethernet", "enp3s0", "br0", "以太网"])
@pytest.mark.parametrize(
    ("other", "address"),
    [
        ("bridge100", "10.211.55.2"),
        ("VMware Network Adapter VMnet8", "172.16.40.3"),
        ("VirtualBox Host-Only Network", "10.0.9.3"),
        ("vEthernet (Default Switch)", "172.20.0.9"),
        ("OpenVPN Data Channel Offload", "10.8.0.6"),
        ("ztks5abcde", "10.147.17.4"),
        ("lxdbr0", "10.4.4.4"),
        ("Ethernet 3", "192.168.56.1"),
        ("Local Area Connection* 10", "192.168.137.1"),
    ],
)
def test_a_virtual_adapter_is_listed_last(listed, real, other, address):
    assert listed({other: address, real: "192.168.77.30"}) == ["192.168.77.30", address]


@pytest.mark.parametrize("wifi", ["Wi-Fi", "WLAN", "wlp2s0", "en0"])
def test_wifi_comes_before_an_adapter_that_tells_nothing(listed, wifi):
    assert listed({"Ethernet 4": "10.1.2.3", wifi: "192.168.77.30"})[0] == "192.168.77.30"


def test_a_laptop_that_is_the_hotspot_still_has_an_address(listed):
    assert listed({"lo0": "127.0.0.1", "bridge100": "192.168.2.1"}) == ["192.168.2.1"]
