"""Shows a form in GTK 2 or 3. Arguments: the form's file, GTK's version, the scale and the font. See ../form-layout.ts."""
import sys
import gi

path, version, scale, family = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
gi.require_version('Gtk', version)
from gi.repository import GLib, Gtk

# GTK 3 scales by itself, and GTK 2 only has larger fonts.
unit = scale if version == '2.0' else 1
Gtk.init([])
window = Gtk.Window()
Gtk.Settings.get_default().set_property('gtk-font-name', f'{family} {10 * unit}')
window.set_default_size(900 * unit, 620 * unit)
fixed = Gtk.Fixed()
window.add(fixed)


def framed(child):
    scrolled = Gtk.ScrolledWindow(shadow_type=Gtk.ShadowType.IN)
    scrolled.set_policy(Gtk.PolicyType.AUTOMATIC, Gtk.PolicyType.AUTOMATIC)
    scrolled.add(child)
    return scrolled


def make(kind, text, is_on, is_right):
    if kind == 'label':
        return Gtk.Label(label=text, xalign=int(is_right))
    if kind in ('text', 'password'):
        return Gtk.Entry(text=text, visibility=kind == 'text', width_chars=3)
    if kind in ('select', 'combo'):
        widget = Gtk.ComboBoxText.new_with_entry() if kind == 'combo' else Gtk.ComboBoxText()
        widget.append_text(text)
        widget.set_active(0)
        if kind == 'combo':
            widget.get_child().set_width_chars(3)
        return widget
    if kind == 'spin':
        widget = Gtk.SpinButton.new_with_range(0, 9999, 1)
        widget.set_value(int(text))
        return widget
    if kind == 'checkbox':
        return Gtk.CheckButton(label=text, active=is_on)
    if kind == 'radio':
        widget = Gtk.RadioButton(label=text)
        widget.other = Gtk.RadioButton(group=widget)
        (widget if is_on else widget.other).set_active(True)
        return widget
    if kind == 'button':
        return Gtk.Button(label=text)
    if kind == 'multiline':
        view = Gtk.TextView()
        view.get_buffer().set_text(text, -1)
        return framed(view)
    if kind == 'tabs':
        widget = Gtk.Notebook()
        for title in text.split('|'):
            widget.append_page(Gtk.Label(visible=True), Gtk.Label(label=title))
        widget.set_current_page(int(is_on))
        return widget
    head, *rows = [row.split('|') for row in text.split(';')]
    store = Gtk.ListStore(*[str] * len(head))
    for row in rows:
        store.append(row)
    view = Gtk.TreeView(model=store)
    for index, title in enumerate(head):
        column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
        column.set_expand(True)
        view.append_column(column)
    return framed(view)


widgets = []
for line in open(path, encoding='utf8').read().splitlines():
    kind, x, y, width, height, flags, text = line.split('\t')
    widget = make(kind, text, 'o' in flags, 'r' in flags)
    widget.set_size_request(int(width) * unit or -1, int(height) * unit or -1)
    fixed.put(widget, 0, 0)
    widget.show_all()
    if version == '2.0':
        size = Gtk.Requisition()
        widget.size_request(size)
    else:
        size = widget.get_preferred_size()[1]
    left, top = int(x) * unit, int(y) * unit - (0 if int(height) else size.height // 2)
    fixed.move(widget, left, top)
    widgets.append((widget, flags, (left, top, size.width, size.height)))


def report():
    for widget, flags, _ in widgets:
        if 'f' in flags:
            widget.grab_focus()
            if isinstance(widget, Gtk.Entry) and 's' not in flags:
                widget.set_position(-1)
    print(*(','.join(str(length * scale // unit) for length in (x + 20, y + 20, w, h)) for _, _, (x, y, w, h) in widgets), flush=True)


window.set_decorated(False)
window.move(20, 20)
window.show_all()
if version == '3.0':
    window.set_focus_visible(True)
GLib.timeout_add(300, report)
Gtk.main()
