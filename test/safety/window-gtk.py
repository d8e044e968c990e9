"""A red window with a field, a button and a menu, which logs all input. Arguments: the log, its class, its title, x."""
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk

path, app, title, x = sys.argv[1:]
log = open(path, "a", buffering=1)
GLib.set_prgname(app)
Gdk.set_program_class(app)


def paint_red(widget):
    style = Gtk.CssProvider()
    style.load_from_data(b"* { background: #f00; }")
    widget.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    return widget


def handle(event):
    if event.type.value_nick in ("button-press", "button-release", "key-press", "scroll", "motion-notify", "delete"):
        log.write(event.type.value_nick + "\n")
    Gtk.main_do_event(event)


def obey(*_):
    exec(sys.stdin.readline(), globals())
    return True


Gdk.event_handler_set(handle)
window = paint_red(Gtk.Window(title=title, default_width=400, default_height=300))
window.add_events(Gdk.EventMask.ALL_EVENTS_MASK)
window.move(int(x), 100)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
field = Gtk.Entry()
field.get_accessible().set_name("Entry")
field.connect("changed", lambda _: log.write(f"text {field.get_text()}\n"))
button = Gtk.Button(label="Reveal")
button.connect("clicked", lambda _: log.write("pressed\n"))
label = Gtk.Label()
for widget in (field, button, label):
    box.add(widget)
window.add(box)
window.show_all()
GLib.io_add_watch(sys.stdin, GLib.IO_IN, obey)
Gtk.main()
