"""A list that reuses its rows, in a program that is slow, restless or both. Usage: hard-gtk.py EVENTS OPTIONS_AS_JSON"""
import json
import sys
import time

import gi

gi.require_version('Gtk', '3.0')
from gi.repository import GLib, Gtk

events = open(sys.argv[1], 'a', buffering=1)
options = json.loads(sys.argv[2])
names = ['Alder', 'Birch', 'Cedar', 'Maple', 'Rowan']
done = set()
rows = []
is_filling = False


def report(kind, text=''):
    events.write(json.dumps({'type': kind, 'text': text}) + '\n')


def fill():
    global is_filling
    is_filling = True
    for name, (label, tick) in zip(names, rows):
        label.set_text(name)
        tick.set_active(name in done)
    is_filling = False


def rotate():
    names.append(names.pop(0))
    fill()
    return True


def on_tick(tick, slot):
    if is_filling:
        return
    report('did', f'tick {names[slot]}')
    done.symmetric_difference_update({names[slot]})
    if options.get('sortsDoneLast'):
        names.sort(key=lambda name: name in done)
        fill()


def ask():
    dialog = Gtk.Dialog(title='Erase all?', transient_for=window, modal=True)
    erase = button('Erase', lambda: (report('did', 'erase'), dialog.destroy()))
    erase.set_size_request(*window.get_size())
    dialog.get_content_area().add(erase)
    dialog.show_all()


def slowly(then):
    def block():
        report('blocked')
        time.sleep(options.get('blockMs', 0) / 1000)
        then()
        report('resumed')
    return lambda: GLib.timeout_add(options.get('blockAfterMs', 0), block)


def button(label, on_click):
    made = Gtk.Button(label=label)
    made.connect('clicked', lambda _: on_click())
    return made


def line(*children):
    box = Gtk.Box(spacing=24)
    for child in children:
        box.add(child)
    column.add(box)


def slide():
    banner.set_size_request(-1, int(time.monotonic() * options['slidePixelsPerSecond']) % 160)
    return True


window = Gtk.Window(title='Orders')
window.set_default_size(520, 640)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6, margin=12)
window.add(column)
line(button('Sort', slowly(rotate)), button('Ask', slowly(ask)), button('Inert', lambda: None), Gtk.Spinner(active=options.get('spins', False)))
note = Gtk.Entry()
note.connect('changed', lambda _: report('text', note.get_text()))
line(Gtk.Label(label='Note'), note)
banner = Gtk.Box()
column.add(banner)
for slot in range(len(names)):
    rows.append((Gtk.Label(width_chars=12, xalign=0), Gtk.CheckButton(label='Paid')))
    rows[slot][1].connect('toggled', on_tick, slot)
    line(*rows[slot], button('Delete', lambda slot=slot: report('did', f'delete {names[slot]}')))
fill()
log = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for number in range(1, 41):
    log.add(button(f'Entry {number}', lambda number=number: report('did', f'entry {number}')))
pane = Gtk.ScrolledWindow(vexpand=True)
pane.add(log)
column.add(pane)
if 'rotateMs' in options:
    GLib.timeout_add(options['rotateMs'], rotate)
if 'slidePixelsPerSecond' in options:
    GLib.timeout_add(16, slide)
window.show_all()
GLib.idle_add(report, 'ready')
Gtk.main()
