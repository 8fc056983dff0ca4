import pytest

from ggm_core.ui.addresses import default_routes, ranked

LINUX = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
enp3s0\t00000000\t0100000A\t0003\t0\t0\t700\t00000000\t0\t0\t0
wlan0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0
lan9\t00000000\t00000000\t0001\t0\t0\t0\t00000080\t0\t0\t0
"""
MAC = """Destination        Gateway            Flags               Netif Expire
default            link#19            UCSIg           bridge100      !
default            192.168.1.1        UGScg                 wlan0
10/24              link#4             UCS                   enp3s0
"""
WINDOWS = """网络目标        网络掩码          网关       接口   跃点数
          0.0.0.0          0.0.0.0         10.0.0.1         10.0.0.5     55
          0.0.0.0          0.0.0.0      192.168.1.1     192.168.1.20     35
        127.0.0.0        255.0.0.0            在链路上         127.0.0.1    331
"""
ADAPTERS = {
    "100.64.0.3": "Tailscale",
    "192.168.80.1": "VMware Network Adapter VMnet8",
    "172.20.0.1": "lan9",
    "10.0.0.5": "enp3s0",
    "127.0.0.1": "lo",
    "169.254.3.3": "eth7",
    "192.168.1.20": "wlan0",
}


@pytest.mark.parametrize(("platform", "table"), [("linux", LINUX), ("darwin", MAC), ("win32", WINDOWS)])
def test_the_default_routes_address_comes_first_and_virtual_ones_last(platform, table):
    hosts = list(ranked(ADAPTERS, default_routes(table, platform)))
    assert hosts[0] == "192.168.1.20" and hosts[3:] == ["100.64.0.3", "192.168.80.1"]


def test_a_tunnel_that_holds_the_default_route_does_not_come_first():
    assert next(iter(ranked({"10.8.0.2": "tun0", "192.168.1.20": "wlan0"}, ["tun0"]))) == "192.168.1.20"
