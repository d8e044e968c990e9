"""A Tk form, which has no accessibility tree. Save appends the row to a file, or refuses a bad address in a dialog."""
import json
import sys
import tkinter as tk
from tkinter import messagebox, ttk

root = tk.Tk()
root.title("Vendor")
page = ttk.Frame(root, padding=16)
page.pack()
entries = {}
for index, label in enumerate(("Vendor ID", "Company", "Email")):
    ttk.Label(page, text=label).grid(row=index, column=0, sticky="w", padx=(0, 12), pady=5)
    entries[label] = ttk.Entry(page, width=36)
    entries[label].grid(row=index, column=1)
status = ttk.Label(page, text="Ready")
status.grid(row=4, column=0, columnspan=2, sticky="w")


def save():
    vendor, company, email = (entry.get() for entry in entries.values())
    if "@" not in email:
        messagebox.showerror("Validation", "That is no email address")
        return
    with open(sys.argv[1], "a", encoding="utf-8") as saved:
        saved.write(json.dumps([vendor, company, email]) + "\n")
    status.configure(text=f"Saved {vendor}")


ttk.Button(page, text="Save", command=save).grid(row=3, column=1, sticky="w", pady=8)
root.mainloop()
