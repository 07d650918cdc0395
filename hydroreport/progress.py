"""Progress of long work: a bar in a terminal or notebook, or a call to whoever is watching."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from hydroreport.messages import Message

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
    if watcher := _watcher.get():
        for done, item in enumerate(items):
            watcher(str(task), done, len(items))
            yield item
    elif len(items) < 3:  # too few for a useful bar
        yield from items
    else:
        from tqdm.auto import tqdm

        yield from tqdm(items, desc=str(task), delay=2, leave=False, disable=None)
