"""The helper process in which slicewise reads CZI, ND2 and LIF files.

Standard input is a socket. Each message on it follows its length, which has eight bytes. A request
is a JSON object that names a file and what to "do": "list" its series, "describe" one, or "read" a
box of a plane. An answer is a line of JSON, and then any pixels.
"""

import base64
import dataclasses
import functools
import importlib
import json
import os
import resource
import select
import socket
import sys
import threading
from typing import Any

sys.path.append(os.path.dirname(__file__))

from series import RefusalError, Series

# Types that slicewise lacks become the narrowest that holds their values.
WIDER = {"bool": "uint8", "float16": "float32", "int64": "float64", "uint64": "float64"}


@functools.lru_cache(maxsize=16)
def series_of(kind: str, path: str, _stamp: tuple[int, ...]) -> list[Series]:
    """A file that has changed has another stamp, and is opened anew."""
    reader = importlib.import_module(f"{kind}_series")
    return list(reader.series_in(path))


def carry_out(request: dict[str, Any]) -> tuple[dict[str, Any], bytes]:
    path = os.fsdecode(base64.b64decode(request["path"]))
    status = os.stat(path)
    every = series_of(request["format"], path, (status.st_ino, status.st_size, status.st_ctime_ns))
    if request["do"] == "list":
        return {"series": [series.title for series in every]}, b""
    series = every[request["series"]]
    described = series.describe()
    described.type = WIDER.get(described.type, described.type)
    if request["do"] == "describe":
        return dataclasses.asdict(described), b""
    channel, z, frame = request["at"]
    pixels = series.read(channel, z, frame, request["level"], tuple(request["box"]))
    return {}, pixels.astype(described.type, copy=False).tobytes()


def answer(request: dict[str, Any]) -> bytes:
    try:
        fields, pixels = carry_out(request)
        return json.dumps(fields, allow_nan=False).encode() + b"\n" + pixels
    except ImportError as error:
        fields = {"lacks": error.name}
    except RefusalError as error:
        fields = {"error": str(error)}
    except MemoryError:
        fields = {"error": "there is not enough memory"}
    except Exception as error:  # A damaged file may make a reader fail in any way.
        cause = (
            " ".join(str(error).split(" b'")[0].split())[:200].rstrip(".") or type(error).__name__
        )
        fields = {"error": f"it is damaged or cut off ({cause})"}
    return json.dumps(fields).encode() + b"\n"


def exit_with_slicewise() -> None:
    """Runs on a thread of its own, since a reader may be stuck."""
    hangup = select.poll()
    hangup.register(0, select.POLLRDHUP)
    hangup.poll()
    os._exit(0)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy would start one for each core.
    threading.Thread(target=exit_with_slicewise, daemon=True).start()
    link = socket.socket(fileno=0)
    requests = link.makefile("rb")
    reply = b"ready"
    while True:
        link.sendall(len(reply).to_bytes(8, "little"))
        link.sendall(reply)
        length = int.from_bytes(requests.read(8), "little")
        if length == 0:
            return
        reply = answer(json.loads(requests.read(length)))


if __name__ == "__main__":
    main()
