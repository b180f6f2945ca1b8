"""This computer's addresses, ranked by how likely another computer in the house can reach them.

No system says which network is the house's, so this goes by what VPNs and virtual machines usually do.
"""

import ipaddress
import platform
import re
import socket
import struct
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import ifaddr

# What container, virtual machine and VPN software calls its interfaces, and macOS its own inner links.
_VIRTUAL_NAME = re.compile(
    r"^(anpi|ap\d|awdl|br-|bridge1|cni|cscotun|docker|gpd|ipsec|llw|lx[cd]br|podman|ppp|tap|u?tun|veth"
    r"|virbr|vmnet|vnic|wg|zt)|anyconnect|cloudflare|fortinet|hamachi|hyper-v|mullvad|nordlynx|proton"
    r"|surfshark|tailscale|tunnel|vbox|virtual|vmware|vpn|wintun|wireguard|zerotier",
    re.IGNORECASE,
)
_NAT_NETWORKS = [
    ipaddress.ip_network(network)
    for network in (
        "10.211.55.0/24",  # Parallels
        "100.115.92.192/28",  # Linux on a Chromebook
        "172.17.0.0/16",  # Docker
        "192.168.64.0/24",  # UTM and others on macOS
        "192.168.122.0/24",  # libvirt
    )
]
_NAT_ADDRESSES = "10.0.2.15/24", "10.0.3.15/24"  # VirtualBox and QEMU
_WSL_NETWORKS = ipaddress.ip_network("172.16.0.0/12")
_LINUX_GET_FLAGS, _POINT_TO_POINT = 0x8913, 0x10

_Address = ipaddress.IPv4Interface | ipaddress.IPv6Interface


@dataclass(frozen=True, slots=True)
class Interface:
    """One address of this computer. A `virtual` one seems to belong to a container, a VM or a VPN.

    With `behind_nat`, this computer seems to be the VM or container, which nobody outside can dial.
    """

    name: str
    address: str
    prefix_bits: int
    virtual: bool
    behind_nat: bool = False
    index: int = 0

    @property
    def link_local(self) -> bool:
        """Whether the computer gave itself this address, as it does when there is no router."""
        return ipaddress.ip_address(self.address).is_link_local

    @property
    def needs_zone(self) -> bool:
        """Whether this is an `fe80::` address, which is dialled together with an interface's index."""
        return self.link_local and ":" in self.address


def interfaces() -> list[Interface]:
    """The addresses at which other computers might reach this one, likeliest first.

    Every interface has an `fe80::` address, so those count only when no router has given out a better one.
    """
    found = _all_interfaces()
    routed = any(not each.virtual and not each.link_local for each in found)
    useful = (each for each in found if not (each.needs_zone and (routed or each.virtual)))
    return sorted(useful, key=_rank)


def zones() -> list[int]:
    """The indexes of the interfaces on which another computer's `fe80::` address may lie."""
    return _zones_in(int(time.monotonic()))


@lru_cache(maxsize=1)
def _zones_in(_second: int) -> list[int]:
    """Kept for a second, since a stranger's announcements can make us ask thousands of times."""
    return sorted({each.index for each in _all_interfaces() if each.needs_zone and not each.virtual})


def _all_interfaces() -> list[Interface]:
    try:
        adapters = ifaddr.get_adapters()
    except OSError:
        # Such as a moment without a free file. Every caller that lasts looks again.
        return []
    return [interface for adapter in adapters for interface in _describe(adapter)]


def _describe(adapter: ifaddr.Adapter) -> list[Interface]:
    name, index = adapter.nice_name, adapter.index or 0
    listed = (
        ipaddress.ip_interface((entry.ip if isinstance(entry.ip, str) else entry.ip[0], entry.network_prefix))
        for entry in adapter.ips
    )
    addresses = [address for address in listed if not address.ip.is_loopback and _is_usable(address, index)]
    software = bool(_VIRTUAL_NAME.search(name)) or _is_tunnel(name)
    behind_nat = not software and any(map(_is_behind_nat, addresses))
    return [
        Interface(
            name,
            str(address.ip),
            address.network.prefixlen,
            software or behind_nat or (address.version == 4 and address.network.prefixlen == 32),
            behind_nat,
            index,
        )
        for address in addresses
    ]


def _is_usable(address: _Address, index: int) -> bool:
    """Whether the address can be bound. Systems also list those being set up, or whose cable is out."""
    ip = address.ip
    if ip.is_unspecified:
        return False
    family = socket.AF_INET if ip.version == 4 else socket.AF_INET6
    zone = (0, index) if ip.version == 6 and ip.is_link_local else ()
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.bind((str(ip), 0, *zone))
    except OSError:
        return False
    return True


def _is_tunnel(name: str) -> bool:
    """Whether the interface is point-to-point. Only on Linux may a VPN's have any name at all."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            answer = fcntl.ioctl(probe, _LINUX_GET_FLAGS, struct.pack("40s", name.encode()))
            return bool(struct.unpack_from("H", answer, 16)[0] & _POINT_TO_POINT)
    return False


def _is_behind_nat(address: _Address) -> bool:
    in_wsl = sys.platform == "linux" and "microsoft" in platform.release()
    known = str(address) in _NAT_ADDRESSES or address.network in _NAT_NETWORKS
    return known or (in_wsl and address.ip in _WSL_NETWORKS)


def _rank(interface: Interface) -> tuple[bool, ...]:
    """Sorts the likeliest first. Home routers nearly all give out 192.168 addresses."""
    address = interface.address
    unusual = not address.startswith("192.168.")
    return interface.virtual, interface.behind_nat, interface.link_local, ":" in address, unusual
