"""A window of awkward controls, which reports as a witness does. The second argument is the length of its lists."""
import json
import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

log = open(sys.argv[1], "a", buffering=1)
ROWS = int(sys.argv[2])


def report(kind, **details):
    log.write(json.dumps({"type": kind, **details}) + "\n")


def button(label, act=lambda _: None, **properties):
    made = Gtk.Button(label=label, **properties)
    made.connect("clicked", lambda _: report("pressed", label=made.get_label() or "icon"))
    made.connect("clicked", act)
    return made


def ask(_):
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, title="Question", text="Go on?", buttons=Gtk.ButtonsType.YES_NO)
    report("answered", yes=dialog.run() == Gtk.ResponseType.YES)
    dialog.destroy()


def prompt(_):
    time.sleep(0.6)
    dialog = Gtk.Dialog(transient_for=window, modal=True, title="Prompt")
    entry = Gtk.Entry()
    entry.connect("activate", lambda _: (report("entered", text=entry.get_text()), dialog.destroy()))
    dialog.get_content_area().add(entry)
    dialog.show_all()


def scrolling(content):
    scroller = Gtk.ScrolledWindow(height_request=150, width_request=240)
    scroller.add(content)
    return scroller


def row(*parts):
    box = Gtk.Box(spacing=10)
    for part in parts:
        box.add(part)
    return box


target, doomed, renamed = button("Target"), button("Doomed"), button("Keep")
shifting = row(target, doomed, renamed)
password = Gtk.Entry(visibility=False, text="swordfish", placeholder_text="Password")
city = Gtk.Entry()
for entry in (password, city):
    entry.connect("changed", lambda changed: report("text", text=changed.get_text()))
size = Gtk.ComboBoxText()
for option in ("Small", "Medium", "Large", "1", "L"):
    size.append_text(option)
size.set_active(0)
size.connect("changed", lambda _: report("chosen", option=size.get_active_text()))
scale = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
scale.set_size_request(150, -1)
scale.connect("value-changed", lambda _: report("slid", value=scale.get_value()))

store = Gtk.ListStore(str, str)
for number in range(ROWS):
    store.append([f"Invoice {number}", f"{number * 7} EUR"])
table = Gtk.TreeView(model=store)
for index, title in enumerate(("Title", "Amount")):
    table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
table.get_selection().connect("changed", lambda chosen: report("selected", row=store[chosen.get_selected()[1]][0]))
stack = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for number in range(min(ROWS, 2000)):
    stack.add(button(f"Option {number}"))

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=10, margin=20)
for part in (
    row(
        button(None, image=Gtk.Image(icon_name="pan-up-symbolic"), tooltip_text="Launch rocket"),
        button("Ask", ask),
        button("Prompt", prompt),
        button("Shift", lambda _: shifting.reorder_child(target, -1)),
        button("Remove", lambda _: doomed.destroy()),
        button("Rename", lambda _: renamed.set_label("Erase")),
        button("Locked", sensitive=False),
    ),
    shifting,
    row(Gtk.Label(label="City:"), city, password),
    row(Gtk.Label(label="Size"), size, Gtk.Label(label="Volume"), scale),
    row(scrolling(table), scrolling(stack)),
):
    column.add(part)
window = Gtk.Window(title="Controls")
window.add(column)
window.connect("destroy", Gtk.main_quit)
window.connect("map-event", lambda *_: report("ready"))
window.show_all()
Gtk.main()
