"""What calls keep for the next ones."""

from collections.abc import Hashable

from . import _native

MOST_STREAMS = 4
MOST_BYTES = 1 << 29  # for one piece of a stream that is kept
# A call takes its stream out, so two threads never share one.
idle_streams: dict[Hashable, _native.Stream] = {}


def keep(key: Hashable, stream: _native.Stream) -> None:
    if stream.bytes <= MOST_BYTES:
        idle_streams[key] = stream
    for oldest in list(idle_streams)[:-MOST_STREAMS]:
        idle_streams.pop(oldest, None)


def clear_cache() -> None:
    """Frees the plans and streams that earlier calls have kept, apart from what a CUDA graph still needs."""
    idle_streams.clear()
    _native.clear_cache()
