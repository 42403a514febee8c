"""No peer, but the floor: Weighpoint's event loop, with no HTTP parser and one fixed reply of the usual size."""

import asyncio
import os

import uvloop

BODY = b'{"prediction": "%s"}' % (b"x" * 450)
REPLY = b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(BODY), BODY)


class Fixed(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        if data.endswith(b"}"):
            self.transport.write(REPLY)


async def main():
    server = await asyncio.get_running_loop().create_server(Fixed, "127.0.0.1", int(os.environ["PORT"]))
    await server.serve_forever()


uvloop.run(main())
