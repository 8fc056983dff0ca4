"""Where other computers can reach this one. It asks the operating system, and sends nothing."""

import socket
from ipaddress import ip_address

EVERYWHERE = ("0.0.0.0", "::")


def is_loopback(host: str) -> bool:
    """
    >>> is_loopback("localhost"), is_loopback("::1"), is_loopback("0.0.0.0")
    (True, True, False)
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def reachable_hosts(listening: str) -> list[str]:
    """What others should type for a server that listens on this address, the likeliest first."""
    if listening not in EVERYWHERE:
        return [] if is_loopback(listening) else [bracketed(listening)]
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (
            name.lower().startswith(("docker", "br-", "veth", "vmnet", "virbr", "vbox", "utun", "tun")),
            entry.address,
        )
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    return [host for _, host in sorted(found) if not (is_loopback(host) or ip_address(host).is_link_local)]


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
