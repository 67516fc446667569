"""`chartadate serve`"""

import os
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

import click

from chartadate import location
from chartadate.commands.common import collection_option, open_collection
from chartadate.errors import ChartadateError
from chartadate.location import ENVIRONMENT_VARIABLE

EVERY_INTERFACE = ("0.0.0.0", "::")
USUAL_PORTS = {"http": 80, "https": 443}


@click.command
@collection_option
@click.option(
    "--port", type=click.IntRange(0, 65535), help="Default: the first free one from 8501."
)
@click.option(
    "--address", default="127.0.0.1", help="Where to listen. Default: this computer only."
)
@click.option(
    "--public-url",
    envvar=location.PUBLIC_URL_VARIABLE,
    metavar="URL",
    help="The address that people use, such as https://archive.example.org/charters.",
)
@click.option("--open", "open_browser", is_flag=True, help="Open the portal in a browser.")
def serve(port: int | None, address: str, public_url: str | None, open_browser: bool) -> None:
    """Start the portal."""
    options: list[tuple[str, object]] = [("server.address", address)]
    hosts = {*location.LOOPBACK, address.lower()} - set(EVERY_INTERFACE)
    if port is not None:
        options.append(("server.port", port))
    if public_url:
        public = _parse(public_url)
        hosts.add(str(public.hostname))
        options.append(("server.baseUrlPath", public.path.strip("/")))
        options.append(("browser.serverAddress", public.hostname))
        os.environ[location.PUBLIC_URL_VARIABLE] = public.geturl()
    elif address in EVERY_INTERFACE:
        raise ChartadateError(
            "To listen on every interface, also give the address that people will use, "
            "such as --public-url http://reading-room.local:8501."
        )
    options += [("server.allowedHosts", host) for host in sorted(hosts)]
    if open_browser:
        os.environ[location.OPEN_BROWSER_VARIABLE] = "1"
    # Opened here so that a folder that cannot be used is one line of error, not a traceback.
    collection = open_collection(create=True)
    collection.require_writable()
    os.environ[ENVIRONMENT_VARIABLE] = str(collection.folder)

    from streamlit.web.cli import main as streamlit

    flags = [f"--{name}={value}" for name, value in options]
    with suppress(click.Abort):  # Ctrl+C is the ordinary way to stop
        streamlit(["run", str(location.portal_folder() / "app.py"), *flags], standalone_mode=False)


def _parse(public_url: str) -> SplitResult:
    """The address as a browser would write it in an Origin header, with its path."""
    try:
        public = urlsplit(public_url.strip())
        if public.scheme in USUAL_PORTS and public.hostname:
            usual = public.port == USUAL_PORTS[public.scheme]
            host = public.netloc.rpartition(":")[0] if usual else public.netloc
            return public._replace(netloc=host.encode("idna").decode())
    except ValueError:
        pass
    raise ChartadateError(
        f"The public address {public_url!r} should look like https://archive.example.org/charters."
    )
