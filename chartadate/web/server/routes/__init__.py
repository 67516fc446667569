"""The routes beside the pages."""

from starlette.routing import BaseRoute

from chartadate.web.server.routes import accounts, archive, desk, images, site


def all_routes() -> list[BaseRoute]:
    modules = accounts, archive, desk, images, site
    return [
        one for module in modules for one in vars(module).values() if isinstance(one, BaseRoute)
    ]
