"""Starting and stopping: the socket, the workers, and signals."""

import asyncio
import gc
import ipaddress
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from weighpoint.errors import WeighpointError
from weighpoint.server import logs
from weighpoint.server.app import create_app
from weighpoint.server.fast_path import FastPathProtocol, prepare
from weighpoint.server.service import Service
from weighpoint.server.settings import KEEP_ALIVE_SECONDS, Settings

BACKLOG = 2048
RECEIVE_BUFFER = 32 * 2**10  # bounds what a thousand connections can hand us in one turn of the loop
SEND_BUFFER = 64 * 2**10  # small, so that a slow reader's progress shows
FINISH_SECONDS = 20


class Supervisor(Multiprocess):
    def handle_hup(self) -> None:
        """Workers reload in place. Restarting them, as uvicorn would, closes their connections."""
        for process in self.processes:
            if process.pid:
                os.kill(process.pid, signal.SIGHUP)


def _listen(settings: Settings) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise WeighpointError(f"Cannot resolve the host {settings.host}.") from None
    if not (ipaddress.ip_address(address[0]).is_loopback or settings.keys() or settings.no_auth):
        raise WeighpointError(
            f"{settings.host} is not loopback: set WEIGHPOINT_API_KEYS, or pass --no-auth to serve anyone."
        )
    try:
        listener = socket.create_server(address, family=family, backlog=BACKLOG)
    except OSError as error:
        raise WeighpointError(
            f"Cannot listen on {settings.host}:{settings.port}: {os.strerror(error.errno or 0)}."
        ) from None
    # Connections inherit these, whichever loop accepts them.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
    return listener


def _prepare_process() -> None:
    logs.JsonFormatter.starting_up = True
    # uvicorn raises SIGTERM again once it has drained, which would otherwise make the status 143.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until there are models to reload
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < 8192:  # the usual 1,024 would run out before the limit on requests does
            resource.setrlimit(resource.RLIMIT_NOFILE, (8192 if hard < 0 else min(8192, hard), hard))


def _served_app(settings: Settings) -> FastAPI:
    """The app, with what belongs to a process of its own: signals, the collector and the fast path."""
    app = create_app(**settings.model_dump())
    service: Service = app.state.service
    app_lifespan = app.router.lifespan_context

    async def reload_when(asked: asyncio.Event) -> None:
        while await asked.wait():
            asked.clear()
            await service.reload()

    def drain(stop: Any, *arguments: object) -> None:
        service.draining = True
        stop(*arguments)  # uvicorn's handler

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[dict[str, Any]]:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, partial(drain, signal.getsignal(number)))
        reloader = asyncio.create_task(reload_when(asked := asyncio.Event()))
        if hasattr(signal, "SIGHUP"):
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, asked.set)
        # Requests leave almost no cycles, so collect seldom, and never walk what start-up made.
        gc.freeze()
        gc.set_threshold(20_000)
        async with app_lifespan(app):
            cors = await prepare(app)
            logs.JsonFormatter.starting_up = False
            yield {"service": service, "cors": cors}  # uvicorn hands this to each connection
        reloader.cancel()

    app.router.lifespan_context = lifespan
    return app


def _worker_app(settings: Settings) -> FastAPI:
    """A worker that restarts beside a damaged model waits for it to be mended, while the others serve."""
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    stop, logged = signal.getsignal(signal.SIGTERM), None
    _prepare_process()
    while True:
        try:
            app = _served_app(settings)
        except (WeighpointError, OSError) as fault:
            if str(fault) != logged:
                logged = str(fault)
                logs.logger.error("A worker cannot start until this is mended. %s", fault)
            time.sleep(2)
        else:
            signal.signal(signal.SIGTERM, stop)
            return app


def _stop_with_supervisor() -> None:
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)


def serve(options: dict[str, Any]) -> None:
    settings = Settings.read(options, prefix="--")
    _prepare_process()
    app = _served_app(settings)  # here even for several workers, so that a fault is one line
    with _listen(settings) as listener:
        config = uvicorn.Config(
            app if settings.workers == 1 else partial(_worker_app, settings),
            factory=settings.workers > 1,
            workers=settings.workers,
            http=FastPathProtocol,
            ws="none",
            lifespan="on",
            log_config=logs.CONFIG,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            backlog=BACKLOG,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_lame_duck=settings.drain_seconds,
            timeout_graceful_shutdown=FINISH_SECONDS,
            timeout_worker_healthcheck=30,
        )
        host, port = listener.getsockname()[:2]
        logs.logger.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        if settings.workers == 1:
            uvicorn.Server(config).run([listener])
            return
        with tempfile.TemporaryDirectory(prefix="weighpoint-metrics-") as folder:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder  # workers read it as they import
            Supervisor(config, [listener]).run()
