"""Keeping an address typed in the portal away from the server's own networks.

The check is made as each connection opens, on the very IP address that is then dialled. So it
holds after a redirect, and when a name's answer changes from one look-up to the next.
"""

import socket
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

import httpcore
import httpx

from chartadate.formats.records import FormatError

GLOBAL_IPV6 = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Python calls these global. The second is a cloud's way into its own machines.
NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


class PrivateAddressError(FormatError):
    def __init__(self, host: str) -> None:
        super().__init__(
            f"{host} is on a private network, which the portal may not reach. "
            "Whoever runs the server can import it with 'chartadate import'."
        )


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = (
            ip_address(int(ip) & 0xFFFFFFFF) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
        )
        if carried:
            return is_public(str(carried))
        if ip not in GLOBAL_IPV6 or ip.teredo:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in NOT_PUBLIC)


class _PublicBackend(httpcore.SyncBackend):
    def connect_tcp(self, host: str, port: int, *args: Any, **kwargs: Any) -> Any:
        try:
            answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except OSError as error:
            raise httpcore.ConnectError(str(error)) from error
        *first, last = addresses = [str(answer[4][0]) for answer in answers]
        if not all(is_public(address) for address in addresses):
            raise PrivateAddressError(host)
        for address in first:
            try:
                return super().connect_tcp(address, port, *args, **kwargs)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return super().connect_tcp(last, port, *args, **kwargs)


class PublicTransport(httpx.HTTPTransport):
    """Connects to the public internet only, and never through a proxy."""

    def __init__(self) -> None:
        # httpx has no argument for the backend. Should it rename the pool, nothing connects.
        self._pool = httpcore.ConnectionPool(
            ssl_context=httpx.create_ssl_context(),
            keepalive_expiry=5,
            network_backend=_PublicBackend(),
        )
