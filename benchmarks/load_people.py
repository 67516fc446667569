"""Simulated people for the load benchmark. They ask of the portal what a browser would."""

import asyncio
import math
import random
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from chartadate.practice.wording import compose

AUTOSAVE = "autosave"
NEXT_CHARTER = "next charter, with its image"
SAVE_SECONDS = 1.5  # the desk's pace while somebody types without a pause
SAVES_A_CHARTER = (40, 120)
GUESS_SECONDS = (8, 25)
TIMEOUT_SECONDS = 60
SCREEN_LEVEL = 10  # the Deep Zoom level that fills the viewer


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    failures: list[str] = field(default_factory=list)
    # The last text that the server acknowledged, and any sent since, by account and task.
    saves: dict[tuple[int, str], list[str]] = field(default_factory=dict)

    @asynccontextmanager
    async def timing(self, what: str) -> AsyncIterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[what].append(time.perf_counter() - started)


class Person:
    socket: ClientConnection

    def __init__(self, address: str, account_id: int, cookie: str, tally: Tally) -> None:
        self.address, self.account_id, self.cookie, self.tally = address, account_id, cookie, tally
        self.rng = random.Random(account_id)
        self.cached: set[str] = set()
        self.http = httpx.AsyncClient(
            base_url=address,
            headers={"cookie": cookie, "origin": address},
            limits=httpx.Limits(max_connections=6, keepalive_expiry=3),
            timeout=TIMEOUT_SECONDS,
            trust_env=False,
            verify=False,  # plain HTTP; loading certificates for each person would take seconds
        )

    async def take_part(self, activity: str, arrival: float) -> None:
        """Arrive, then repeat an activity until cancelled. A failure is noted and ends it."""
        await asyncio.sleep(arrival)
        try:
            async with self.http, self._connected():
                await self.open_page("")
                await self.pause(2, 5)
                await getattr(self, activity)()
        except Exception as error:
            self.tally.failures.append(f"{activity}: {error!r}"[:300])

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[None]:
        async with self.tally.timing("first load of the scripts"):
            index = (await self.http.get("/")).raise_for_status().text
            await self.fetch(re.findall(r'(?:src|href)="\.(/static/[^"]+)"', index))
        async with connect(
            f"ws{self.address.removeprefix('http')}/_stcore/stream",
            additional_headers={"cookie": self.cookie, "origin": self.address},
            subprotocols=["streamlit"],
            max_size=None,
            open_timeout=TIMEOUT_SECONDS,
            ping_interval=None,
            proxy=None,
        ) as self.socket:
            yield

    async def pause(self, shortest: float, longest: float) -> None:
        await asyncio.sleep(self.rng.uniform(shortest, longest))

    async def fetch(self, paths: list[str]) -> None:
        fresh = [path for path in paths if path not in self.cached]
        self.cached.update(fresh)
        for answer in await asyncio.gather(*map(self.http.get, fresh)):
            answer.raise_for_status()

    async def post(self, action: str, **fields: Any) -> Any:
        return (await self.http.post(f"/api/desk/{action}", json=fields)).raise_for_status().json()

    async def open_page(self, name: str, query: str = "") -> None:
        request = BackMsg()
        request.rerun_script.page_name = name
        request.rerun_script.query_string = query
        async with self.tally.timing(f"page: {name or 'home'}"), asyncio.timeout(TIMEOUT_SECONDS):
            await self.socket.send(request.SerializeToString())
            while True:
                message = ForwardMsg.FromString(await self.socket.recv(decode=False))
                alert = message.delta.new_element.alert
                turned_away = message.delta.add_block.id.endswith("turned_away")
                if alert.format == alert.ERROR or turned_away or message.HasField("page_not_found"):
                    raise RuntimeError(f"The page '{name}' did not open. {alert.body}")
                rerunning = message.script_finished == message.FINISHED_EARLY_FOR_RERUN
                if message.HasField("script_finished") and not rerunning:
                    return

    async def next_charter(self, work: str) -> dict[str, Any]:
        async with self.tally.timing(NEXT_CHARTER):
            task = (await self.post("next", work=work))["task"]
            await self.fetch(self.tiles(task, SCREEN_LEVEL - 1) + self.tiles(task, SCREEN_LEVEL))
        async with self.tally.timing("specimens"):
            await self.fetch([specimen["image"] for specimen in task["specimens"]])
        return task

    def tiles(self, task: dict[str, Any], level: int | None = None) -> list[str]:
        """The tiles of a level, or else of the full-size image."""
        image = task["pages"][0]["Image"]
        sides = image["Size"]["Width"], image["Size"]["Height"]
        top = (max(sides) - 1).bit_length()
        level = min(level or top, top)
        columns, rows = (math.ceil(side / 2 ** (top - level) / image["TileSize"]) for side in sides)
        return [f"{image['Url']}{level}/{x}_{y}.jpg" for y in range(rows) for x in range(columns)]

    async def guess(self, task: dict[str, Any]) -> None:
        await self.pause(*GUESS_SECONDS)
        year = self.rng.randrange(1200, 1500)
        async with self.tally.timing("guess"):
            await self.post("guess", token=task["token"], low=year - 40, high=year + 40)

    async def see_result(self, task: dict[str, Any]) -> None:
        async with self.tally.timing("result"):
            result = await self.post("result", token=task["token"])
        if result["estimate"] is None and "model" in result["noBasis"]:
            raise RuntimeError(f"No estimate: {result['noBasis']}.")
        await self.pause(3, 8)

    async def transcribing(self) -> None:
        await self.open_page("transcribe")
        while True:
            task = await self.next_charter("transcribe")
            await self.guess(task)
            async with self.tally.timing("zoom to full size"):
                await self.fetch(self.tiles(task)[:4])
            text = compose(self.rng.randrange(1200, 1500), self.rng)
            edit = {"token": task["token"], "writer": "tab", "revision": task["draft"]["revision"]}
            saves = self.rng.randint(*SAVES_A_CHARTER)
            for sequence in range(1, saves + 1):
                await asyncio.sleep(SAVE_SECONDS)
                edit |= {"text": text[: len(text) * sequence // saves], "sequence": sequence}
                edit["revision"] = await self.save("save", AUTOSAVE, edit)
            await self.save("submit", "submit", edit)
            await self.see_result(task)
            if self.rng.random() < 0.3:
                await self.open_page("my_work")
                await self.pause(3, 8)
                await self.open_page("transcribe")

    async def save(self, action: str, what: str, edit: dict[str, Any]) -> int:
        key = (self.account_id, edit["token"])
        self.tally.saves.setdefault(key, [""]).append(edit["text"])
        async with self.tally.timing(what):
            saved = await self.post(action, **edit)
        if saved["conflict"] is not None:
            raise RuntimeError("A lone tab was told of a conflict.")
        self.tally.saves[key] = [edit["text"]]
        return saved["revision"]

    async def guessing(self) -> None:
        await self.open_page("quick_guess")
        while True:
            task = await self.next_charter("guess")
            await self.guess(task)
            await self.see_result(task)

    async def overseeing(self) -> None:
        while True:
            for page in ("collection", "charter", "model", "outliers", "people", ""):
                await self.open_page(page, f"id=P{self.rng.randrange(50)}" * (page == "charter"))
                await self.pause(5, 15)
