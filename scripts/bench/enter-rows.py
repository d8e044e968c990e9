"""What `da-mcp run` is compared with: the rows of a CSV file go into the GTK vendor form, by pyatspi or by xdotool."""
import csv
import subprocess
import sys
import time

way, rows_file, saved_file = sys.argv[1:]
rows = list(csv.reader(open(rows_file, encoding="utf-8")))[1:]


def until(holds):
    while not holds():
        time.sleep(0.002)


def with_pyatspi():
    import pyatspi

    form = next(window for app in pyatspi.Registry.getDesktop(0) for window in app if window.name == "Vendor")

    def find(role, name):
        return pyatspi.findDescendant(form, lambda node: node.getRoleName() == role and node.name == name)

    def field(name):
        relations = find("label", name).getRelationSet()
        return next(each for each in relations if each.getRelationType() == pyatspi.RELATION_LABEL_FOR).getTarget(0)

    # It finds each control by name for each row, and checks each value, as a script of da-mcp does.
    for row in rows:
        for name, value in zip(("Vendor ID", "Company", "Email"), row):
            entry = field(name)
            entry.queryEditableText().setTextContents(value)
            assert entry.queryText().getText(0, -1) == value
        find("push button", "Save").queryAction().doAction(0)
        until(lambda: find("label", f"Saved {row[0]}"))


def with_xdotool():
    def xdotool(*words):
        subprocess.run(["xdotool", *words], check=True)

    # It cannot read the screen, so it watches the form's file. Tab selects a field's text.
    for row in rows:
        xdotool("type", "\t".join(row) + "\t\t\t ")
        until(lambda: f'"{row[0]}"' in open(saved_file, encoding="utf-8").read())
        xdotool("key", *["shift+Tab"] * 5)


{"pyatspi": with_pyatspi, "xdotool": with_xdotool}[way]()
