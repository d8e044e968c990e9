"""The form of vendor-tk.py in GTK, with a few more controls. Two further arguments place the window."""
import json
import sys

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

window = Gtk.Window(title="Vendor")
grid = Gtk.Grid(margin=16, row_spacing=8, column_spacing=12)
window.add(grid)
entries = []
for index, text in enumerate(("Vendor ID", "Company", "Email")):
    entries.append(Gtk.Entry(width_chars=36))
    grid.attach(Gtk.Label(label=text, xalign=0, mnemonic_widget=entries[-1]), 0, index, 1, 1)
    grid.attach(entries[-1], 1, index, 1, 1)
status = Gtk.Label(label="Ready", xalign=0)


def report(*values):
    with open(sys.argv[1], "a", encoding="utf-8") as saved:
        saved.write(json.dumps(values) + "\n")


def save(_):
    vendor, company, email = (entry.get_text() for entry in entries)
    if "@" in email:
        report(vendor, company, email)
        status.set_text(f"Saved {vendor}")
        return
    dialog = Gtk.MessageDialog(
        transient_for=window, modal=True, title="Validation", text="That is no email address", buttons=Gtk.ButtonsType.OK
    )
    dialog.connect("response", lambda *_: dialog.destroy())
    dialog.show()


def crash(_):
    print("The database is locked", file=sys.stderr, flush=True)
    sys.exit(3)


for column, (label, action) in enumerate((("Crash", crash), ("Save", save))):
    button = Gtk.Button(label=label, halign=Gtk.Align.START)
    button.connect("clicked", action)
    grid.attach(button, column, 4, 1, 1)
pad = Gtk.DrawingArea(height_request=60, events=Gdk.EventMask.BUTTON_PRESS_MASK)
pad.connect("button-press-event", lambda _, event: report("pad", round(event.x), round(event.y)))
grid.attach(Gtk.CheckButton(label="Active"), 1, 3, 1, 1)
grid.attach(status, 0, 5, 2, 1)
grid.attach(pad, 0, 6, 2, 1)
if len(sys.argv) > 2:
    window.move(int(sys.argv[2]), int(sys.argv[3]))
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
