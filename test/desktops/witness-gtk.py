"""The GTK witness. See witness.ts."""
import json
import sys

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk

log = open(sys.argv[1], "a", buffering=1)
BUTTONS = {1: "left", 2: "middle", 3: "right", 8: "back", 9: "forward"}
MODIFIERS = {"alt": Gdk.ModifierType.MOD1_MASK, "ctrl": Gdk.ModifierType.CONTROL_MASK, "shift": Gdk.ModifierType.SHIFT_MASK}
KEYS = {"Return": "Enter", "Left": "ArrowLeft", "Page_Down": "PageDown", "space": " ", "plus": "+"}
NOTCHES = {Gdk.ScrollDirection.UP: (0, -1), Gdk.ScrollDirection.DOWN: (0, 1), Gdk.ScrollDirection.LEFT: (-1, 0), Gdk.ScrollDirection.RIGHT: (1, 0)}


def report(kind, **details):
    log.write(json.dumps({"type": kind, **details}) + "\n")


def held(event):
    return [name for name, mask in MODIFIERS.items() if event.state & mask]


def on_button(_, event):
    kinds = {Gdk.EventType.BUTTON_PRESS: "down", Gdk.EventType.BUTTON_RELEASE: "up", Gdk.EventType._2BUTTON_PRESS: "double"}
    report(kinds.get(event.type, "triple"), x=event.x, y=event.y, button=BUTTONS[event.button], modifiers=held(event))
    return True


def on_scroll(_, event):
    is_smooth = event.direction == Gdk.ScrollDirection.SMOOTH
    dx, dy = [(delta > 0) - (delta < 0) for delta in (event.delta_x, event.delta_y)] if is_smooth else NOTCHES[event.direction]
    report("scroll", dx=dx, dy=dy)


def on_key(_, event):
    name = Gdk.keyval_name(event.keyval)
    if not event.is_modifier:
        report("key", key=KEYS.get(name, name), modifiers=held(event))


def on_press(_):
    on_press.count = getattr(on_press, "count", 0) + 1
    status.set_text(f"Pressed {on_press.count} times")
    report("pressed")


def on_text(_):
    # Once for a burst of keys, since each report holds the whole text.
    def send():
        on_text.is_due = False
        report("text", text=field.get_buffer().props.text)

    if not getattr(on_text, "is_due", False):
        on_text.is_due = True
        GLib.timeout_add(10, send)


style = Gtk.CssProvider()
style.load_from_data(b"#pad { background: rgb(200, 30, 90) }")
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, 800)

pad = Gtk.EventBox(name="pad", width_request=300, height_request=150, halign=Gtk.Align.START)
pad.add_events(Gdk.EventMask.POINTER_MOTION_MASK | Gdk.EventMask.SCROLL_MASK)
# On Wayland, GTK 3 swaps left and right in all but its smooth events.
if "Wayland" in type(Gdk.Display.get_default()).__name__:
    pad.add_events(Gdk.EventMask.SMOOTH_SCROLL_MASK)
pad.connect("button-press-event", on_button)
pad.connect("button-release-event", on_button)
pad.connect("motion-notify-event", lambda _, event: report("move", x=event.x, y=event.y))
pad.connect("scroll-event", on_scroll)
field = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
field.get_buffer().connect("changed", on_text)
scroller = Gtk.ScrolledWindow(height_request=90)
scroller.add(field)
button = Gtk.Button(label="Press here", halign=Gtk.Align.START, can_focus=False)
button.connect("clicked", on_press)
check = Gtk.CheckButton(label="Remember me", can_focus=False)
check.connect("toggled", lambda _: report("toggled", checked=check.get_active()))
status = Gtk.Label(label="Nothing yet", halign=Gtk.Align.START)

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=10, margin=20)
for part in (pad, scroller, button, check, status):
    column.add(part)
window = Gtk.Window(title="Witness", default_width=500)
# With a second argument, it has that title and draws its own title bar and shadow.
if len(sys.argv) > 2:
    window.set_titlebar(Gtk.HeaderBar())
    window.set_title(sys.argv[2])
window.add(column)
window.connect("key-press-event", on_key)
window.connect("destroy", Gtk.main_quit)
window.connect("map-event", lambda *_: report("ready"))
window.show_all()
field.grab_focus()
Gtk.main()
