"""A form, in the toolkit that the argument names, which notices only what a person's input sets off. Save prints what it noticed."""
import json
import sys

noticed = {}


def notice(key, value):
    noticed[key] = value


def save(*_):
    print(json.dumps(noticed), flush=True)


def gtk():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    name, work, phone, size = Gtk.Entry(), Gtk.Entry(), Gtk.Entry(), Gtk.ComboBoxText()
    for option in ("Small", "Large"):
        size.append_text(option)
    size.set_active(0)
    size.connect("changed", lambda _: notice("size", size.get_active_text()))
    # Leaving the name brings a suggestion, as in a form that guesses a person's gender.
    name.connect("focus-out-event", lambda *_: (notice("name", name.get_text()), size.set_active(0)) and False)
    work.connect("focus-out-event", lambda *_: notice("work", work.get_text()))
    phone.connect("changed", lambda _: notice("phone", phone.get_text()))
    weekly, urgent = Gtk.RadioButton(label="Weekly", group=Gtk.RadioButton()), Gtk.CheckButton(label="Urgent")
    for choice in (weekly, urgent):
        choice.connect("clicked", lambda one: notice(one.get_label(), one.get_active()))

    people = Gtk.ListStore(str, bool)
    for person in ("Ada", "Bruno"):
        people.append([person, False])
    table, box = Gtk.TreeView(model=people), Gtk.CellRendererToggle()
    table.append_column(Gtk.TreeViewColumn("Person", Gtk.CellRendererText(), text=0))
    table.append_column(Gtk.TreeViewColumn("Assigned", box, active=1))

    def assign(_, path):
        people[path][1] = not people[path][1]
        notice(people[path][0], people[path][1])

    box.connect("toggled", assign)
    grid = Gtk.Grid(row_spacing=8, column_spacing=8, margin=12)
    rows = [("Name", name), ("Size", size), ("Work", work), ("", weekly), ("", urgent), ("", table)]
    for at, (label, field) in enumerate([*rows, ("", Gtk.Box(height_request=900)), ("Phone", phone)]):
        grid.attach(Gtk.Label(label=label), 0, at, 1, 1)
        grid.attach(field, 1, at, 1, 1)
    scroller, button = Gtk.ScrolledWindow(height_request=380, width_request=340), Gtk.Button(label="Save")
    scroller.add(grid)
    button.connect("clicked", save)
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    column.add(scroller)
    column.add(button)
    window = Gtk.Window(title="Job")
    window.add(column)
    window.show_all()
    Gtk.main()


def qt():
    from PyQt5 import QtWidgets as Qt

    app = Qt.QApplication([])
    name, work, size = Qt.QLineEdit(), Qt.QLineEdit(), Qt.QComboBox()
    name.textEdited.connect(lambda text: notice("name", text))
    work.editingFinished.connect(lambda: notice("work", work.text()))
    size.addItems(["Small", "Large"])
    size.activated.connect(lambda _: notice("size", size.currentText()))
    town = Qt.QComboBox(editable=True)
    town.lineEdit().textEdited.connect(lambda text: notice("town", text))
    window = Qt.QWidget(windowTitle="Job")
    form = Qt.QFormLayout(window)
    for label, field in (("Name", name), ("Size", size), ("Work", work), ("Town", town)):
        form.addRow(label, field)
    form.addRow(Qt.QRadioButton("Weekly", clicked=lambda is_on: notice("Weekly", is_on)))
    form.addRow(Qt.QCheckBox("Urgent", clicked=lambda is_on: notice("Urgent", is_on)))
    group = Qt.QGroupBox("Archive", checkable=True, toggled=lambda is_on: notice("Archive", is_on))
    Qt.QVBoxLayout(group).addWidget(Qt.QPushButton("Empty", clicked=lambda: notice("Empty", True), minimumHeight=50))
    form.addRow(group)
    form.addRow(Qt.QPushButton("Save", clicked=save))
    window.resize(400, 200)
    window.show()
    app.exec_()


{"gtk": gtk, "qt": qt}[sys.argv[1]]()
