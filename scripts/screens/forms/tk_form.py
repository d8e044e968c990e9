"""Shows a form in Tk. Arguments: the form's file, the theme, the scale and the font. See ../form-layout.ts."""
import sys
import tkinter as tk
from tkinter import font, ttk

path, theme, scale, family = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
root = tk.Tk()
root.geometry(f'{900 * scale}x{620 * scale}+20+20')
for name in ('TkDefaultFont', 'TkTextFont', 'TkFixedFont', 'TkHeadingFont'):
    font.nametofont(name).configure(family=family, size=-13 * scale)
is_plain = theme.startswith('plain')
if theme == 'plain-dark':
    root.tk_setPalette(background='#333333', foreground='#eeeeee', selectColor='#222222', insertBackground='#eeeeee')
if not is_plain:
    ttk.Style().theme_use(theme)
    root['background'] = ttk.Style().lookup('TFrame', 'background')
ttk.Style().configure('Treeview', rowheight=20 * scale)
kit = tk if is_plain else ttk
variables = []


def make(kind, text, is_on, is_right):
    value = tk.StringVar(value=text)
    state = tk.IntVar(value=int(is_on))
    variables.extend([value, state])
    if kind == 'label':
        return kit.Label(text=text, anchor='e' if is_right else 'w')
    if kind in ('text', 'password'):
        return kit.Entry(textvariable=value, show='*' if kind == 'password' else '')
    if kind == 'select' and is_plain:
        return tk.OptionMenu(root, value, text)
    if kind in ('select', 'combo'):
        return ttk.Combobox(textvariable=value, state='readonly' if kind == 'select' else 'normal')
    if kind == 'spin':
        widget = kit.Spinbox(textvariable=value, from_=0, to=9999)
        value.set(text)
        return widget
    if kind == 'checkbox':
        return kit.Checkbutton(text=text, variable=state)
    if kind == 'radio':
        return kit.Radiobutton(text=text, variable=state, value=1)
    if kind == 'button':
        return kit.Button(text=text)
    if kind == 'multiline':
        widget = tk.Text()
        widget.insert('1.0', text)
        return widget
    if kind == 'tabs':
        widget = ttk.Notebook()
        for title in text.split('|'):
            widget.add(ttk.Frame(), text=title)
        widget.select(int(is_on))
        return widget
    head, *rows = [row.split('|') for row in text.split(';')]
    widget = ttk.Treeview(columns=head, show='headings')
    for title in head:
        widget.heading(title, text=title)
        widget.column(title, width=50)
    for row in rows:
        widget.insert('', 'end', values=row)
    return widget


widgets = []
for line in open(path, encoding='utf8').read().splitlines():
    kind, x, y, width, height, flags, text = line.split('\t')
    widget = make(kind, text, 'o' in flags, 'r' in flags)
    widget.place(x=int(x) * scale, y=int(y) * scale, anchor='nw' if int(height) else 'w',
                 width=int(width) * scale or None, height=int(height) * scale or None)
    widgets.append((widget, flags))
root.wait_visibility()
for widget, flags in widgets:
    if 'f' in flags:
        widget.focus_force()
        if isinstance(widget, (tk.Entry, tk.Spinbox)):
            widget.icursor('end')
            if 's' in flags:
                widget.selection_range(0, 'end')
root.update()
print(*(f'{w.winfo_rootx()},{w.winfo_rooty()},{w.winfo_width()},{w.winfo_height()}' for w, _ in widgets), flush=True)
root.mainloop()
