# A form without an accessibility tree. It writes what it holds to the file that it is given after every change.
import json
import os
import sys
import tkinter as tk
from tkinter import ttk

root = tk.Tk()
root.title('Order')
form = ttk.Frame(padding=16)
form.pack()
state = {name: tk.StringVar(value=value) for name, value in
         {'Amount': '100', 'Email': '', 'Month': 'January', 'Urgent': 'no', 'Chosen': ''}.items()}
MONTHS = 'January February March April May June July August September October November December'.split()
controls = {
    'Amount': ttk.Entry(form, width=30, textvariable=state['Amount']),
    'Email': ttk.Entry(form, width=30, textvariable=state['Email']),
    'Month': ttk.Combobox(form, values=MONTHS, height=6, state='readonly', textvariable=state['Month']),
}
for row, (name, control) in enumerate(controls.items()):
    ttk.Label(form, text=name + ':').grid(row=row, column=0, sticky='w', padx=(0, 8), pady=6)
    control.grid(row=row, column=1, sticky='w')
ttk.Checkbutton(form, text='Urgent', variable=state['Urgent'], onvalue='yes', offvalue='no').grid(row=3, column=1, sticky='w', pady=6)

bar, view, zoom = (tk.Menu(tearoff=0) for _ in range(3))
root['menu'] = bar
bar.add_cascade(label='View', menu=view)
view.add_command(label='Larger', command=lambda: state['Chosen'].set('View > Larger'))
view.add_cascade(label='Zoom', menu=zoom)
for name in ['Smaller', 'Larger']:
    zoom.add_command(label=name, command=lambda name=name: state['Chosen'].set('Zoom > ' + name))


def report(*_):
    with open(sys.argv[1] + '.new', 'w') as file:
        json.dump({name: value.get() for name, value in state.items()}, file)
    os.replace(sys.argv[1] + '.new', sys.argv[1])


for value in state.values():
    value.trace_add('write', report)
report()
root.mainloop()
