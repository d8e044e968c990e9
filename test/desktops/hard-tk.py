"""A form without a tree, parts of which are disabled. Usage: hard-tk.py EVENTS"""
import json
import sys
import tkinter as tk

events = open(sys.argv[1], 'a', buffering=1)


def report(kind, text=''):
    events.write(json.dumps({'type': kind, 'text': text}) + '\n')


root = tk.Tk()
root.title('Orders')
root.option_add('*Font', ('DejaVu Sans', 11))
bar = tk.Menu(root)
menu = tk.Menu(bar, tearoff=False)
menu.add_command(label='Export', command=lambda: report('did', 'export'))
menu.add_command(label='Publish', state='disabled')
bar.add_cascade(label='File', menu=menu)
root.config(menu=bar)
values = {'Customer': tk.StringVar(value='Ada'), 'Total': tk.StringVar(value='100')}
for row, (label, value) in enumerate(values.items()):
    tk.Label(root, text=label).grid(row=row, column=0, padx=12, pady=12, sticky='w')
    entry = tk.Entry(root, textvariable=value, state='disabled' if label == 'Total' else 'normal', disabledforeground='#444')
    entry.grid(row=row, column=1, padx=12)
    value.trace_add('write', lambda *_, label=label, value=value: report('did', f'{label}={value.get()}'))
    if label == 'Customer':
        entry.focus_set()
tk.Button(root, text='Refresh', command=lambda: report('did', 'refresh')).grid(row=2, column=0, pady=12)
tk.Button(root, text='Submit', state='disabled', disabledforeground='#666').grid(row=2, column=1)
root.after_idle(report, 'ready')
root.mainloop()
