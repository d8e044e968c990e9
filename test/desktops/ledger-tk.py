"""A table of the rows in a JSON file, scrolled to a given row. See ledger.ts."""
import json
import sys
import tkinter
from tkinter import ttk

log = open(sys.argv[1], "a", buffering=1)
with open(sys.argv[2]) as file:
    rows = json.load(file)


def report(kind, **details):
    log.write(json.dumps({"type": kind, **details}) + "\n")


def on_scroll(top, end):
    global first_row
    bar.set(top, end)
    if round(float(top) * len(rows)) != first_row:
        first_row = round(float(top) * len(rows))
        report("scrolled", row=first_row)


root = tkinter.Tk()
root.title("Ledger")
table = ttk.Treeview(columns=list(range(len(rows[0]))), show="headings", height=14)
table.pack(side="left")
bar = ttk.Scrollbar(command=table.yview)
bar.pack(side="left", fill="y")
for row in rows:
    table.insert("", "end", values=row)
root.update()
first_row = int(sys.argv[3])
table.yview(first_row)
root.update()
table["yscrollcommand"] = on_scroll
report("ready")
root.mainloop()
