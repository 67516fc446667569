"""Keeping an address typed in the portal away from the server's own networks.

The check is made at each request, on the very IP address that is then dialled. So it
holds after a redirect, and when a name's answer changes from one look-up to the next.
"""

import socket
from collections import defaultdict
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network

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


class PublicTransport(httpx.BaseTransport):
    """Connects to the public internet only, and never through a proxy."""

    def __init__(self) -> None:
        # One for each name, so that no connection serves a host that it was not verified for.
        self._transports: dict[str, httpx.HTTPTransport] = defaultdict(httpx.HTTPTransport)

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode()
        try:
            answers = socket.getaddrinfo(host, request.url.port, type=socket.SOCK_STREAM)
        except OSError as error:
            raise httpx.ConnectError(str(error)) from error
        *first, last = addresses = [str(answer[4][0]) for answer in answers]
        if not all(map(is_public, addresses)):
            raise PrivateAddressError(host)

        def dial(address: str) -> httpx.Response:
            url, named = request.url.copy_with(host=address), {"sni_hostname": host}
            pinned = httpx.Request(
                request.method, url, headers=request.headers, extensions=request.extensions | named
            )
            return self._transports[host].handle_request(pinned)

        for address in first:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return dial(address)
        return dial(last)

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()
