"""Standard widgets, dressed and wired for the panel."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from html import escape
from typing import Any, TypeVar

import ipywidgets as w
from markupsafe import Markup

from hydroreport.panel.controller import Desk
from hydroreport.readers import Upload

Dressed = TypeVar("Dressed", bound=w.DOMWidget)


def _classes(names: str) -> list[str]:
    # Given as a widget is made, they cost no message, and Jupyter limits the rate of those.
    return [f"hr-{name}" for name in names.split()]


def dressed(widget: Dressed, classes: str) -> Dressed:
    for name in _classes(classes):
        widget.add_class(name)
    return widget


def mark(widget: w.DOMWidget, name: str, on: object) -> None:
    (widget.add_class if on else widget.remove_class)(f"hr-{name}")


def reveal(widget: w.DOMWidget, shown: object) -> None:
    widget.layout.display = None if shown else "none"


def box(classes: str, *children: w.Widget) -> w.VBox:
    return w.VBox(children, _dom_classes=_classes(classes))


def text(classes: str = "", content: str = "") -> w.HTML:
    return w.HTML(Markup.escape(content), _dom_classes=_classes(classes))


def heading(words: str) -> w.HTML:
    return text("heading", Markup("<h3>{}</h3>").format(words))


def button(label: str, act: Callable[[], object], classes: str = "", tip: str = "") -> w.Button:
    made = w.Button(description=label, tooltip=tip or label, _dom_classes=_classes(classes))
    made.on_click(lambda _: act())
    return made


def fold(title: str, *children: w.Widget) -> w.VBox:
    """A section that opens and shuts. An Accordion cannot be worked by keyboard."""
    switch = dressed(w.ToggleButton(description=title), "switch")
    body = box("stack", *children)
    reveal(body, False)
    switch.observe(lambda change: reveal(body, change.new), "value")
    return box("fold", switch, body)


def uploader(label: str, take: Callable[[list[Upload]], object], classes: str = "") -> w.FileUpload:
    made = w.FileUpload(description=label, tooltip=label, icon="", multiple=True)

    def arrived(change: Any) -> None:
        if files := [Upload(each["name"], bytes(each["content"])) for each in change.new]:
            # Emptied, so that the same file can be sent again.
            made.value = ()
            take(files)

    made.observe(arrived, "value")
    return dressed(made, classes)


def path_box(label: str, hint: str, verb: str, take: Callable[[str], object]) -> w.VBox:
    """A box for a path, which Enter or the button beside it hands to `take`."""
    field = w.Text(description=label, placeholder=hint)

    def go() -> None:
        # Windows copies a path with quotes around it.
        if path := field.value.strip().strip("\"'"):
            take(path)

    field.on_msg(lambda _, content, __: go() if content.get("event") == "submit" else None)
    return box("row joined", field, button(verb, go))


def as_typed(label: str) -> dict[str, Any]:
    """A description that MathJax leaves alone: it would typeset `$x$`, but skips code."""
    if not set(label) & set("$\\"):
        return {"description": label}
    plain = escape(label).replace("$", "&#36;").replace("\\", "&#92;")
    return {"description": f"<code>{plain}</code>", "description_allow_html": True}


class Ticks(w.VBox):
    """Checkboxes by key, which call `tick(key, on)`."""

    def __init__(self, desk: Desk, tick: Callable[[str, bool], object], classes: str = "") -> None:
        super().__init__()
        self.desk, self.tick = desk, tick
        self.boxes: dict[str, w.Checkbox] = {}
        dressed(self, f"ticks {classes}")

    def show(
        self,
        labels: Mapping[str, str] | Iterable[str],
        ticked: Collection[str],
        tips: Mapping[str, str] | None = None,
        barred: Collection[str] = (),
    ) -> None:
        labels = labels if isinstance(labels, Mapping) else {name: name for name in labels}
        for key, label in labels.items():
            tip = (tips or {}).get(key, label)
            each = self.boxes.get(key) or self._made(key, label, tip)
            each.value, each.disabled, each.tooltip = key in ticked, key in barred, tip
        self.children = [self.boxes[key] for key in labels]

    def _made(self, key: str, label: str, tip: str) -> w.Checkbox:
        self.boxes[key] = made = w.Checkbox(indent=False, tooltip=tip, **as_typed(label))
        self.desk.watch(made, lambda on: self.tick(key, on))
        return made


class Pick(w.Dropdown):
    """A dropdown whose first entry is empty in value, and means that nothing is chosen."""

    options: tuple[tuple[str, str], ...]

    def __init__(
        self, desk: Desk, label: str, pick: Callable[[str], object], tip: str = ""
    ) -> None:
        super().__init__(description=label, tooltip=tip or None)
        desk.watch(self, pick)

    def show(
        self, nothing: str, names: Sequence[str] | Mapping[str, str], value: str | None
    ) -> None:
        labels = {"": nothing, **(names if isinstance(names, Mapping) else {n: n for n in names})}
        labels.setdefault(value or "", value or "")
        options = tuple((label, name) for name, label in labels.items())
        if options != self.options:
            with self.hold_sync():
                self.options = options
                self.value = value or ""
        self.value = value or ""
