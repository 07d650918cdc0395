"""Progress of long work: a bar in a terminal or notebook, or a call to whoever is watching."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from time import monotonic
from typing import TypeVar

from hydroreport.messages import Message

_SECONDS_WITHOUT_BAR = 2

Item = TypeVar("Item")
Watcher = Callable[[str, int, int], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send (task, steps done, steps in all) to `watcher` in place of drawing bars."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def track(items: Collection[Item], task: Message | str) -> Iterator[Item]:
    """Iterate over `items`, showing progress once the work has taken two seconds."""
    watcher, start, remaining = _watcher.get(), monotonic(), iter(items)
    for done, item in enumerate(remaining):
        if watcher:
            watcher(str(task), done, len(items))
        elif monotonic() - start > _SECONDS_WITHOUT_BAR:
            # Imported here, so that quick work does not wait for it.
            from tqdm.auto import tqdm

            rest = chain([item], remaining)
            yield from tqdm(rest, str(task), len(items), initial=done, leave=False, disable=None)
            return
        yield item
