"""The routes beside the pages. Each module here lists its own in `ROUTES`."""

import importlib
import pkgutil

from starlette.routing import BaseRoute


def all_routes() -> list[BaseRoute]:
    modules = [f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__)]
    return [route for name in modules for route in importlib.import_module(name).ROUTES]
