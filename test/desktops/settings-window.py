# A main window with menus and a long grid of icons, and a settings dialog with tabs, in GTK or Qt. It prints what it receives.
import sys


def log(*words):
    print(*words, flush=True)


def gtk():
    import gi
    gi.require_version('Gtk', '3.0')
    from gi.repository import Gtk
    main, bar = Gtk.Window(title='Main', default_width=400, default_height=300), Gtk.MenuBar()
    dialog, tabs = Gtk.Dialog(title='Settings', transient_for=main), Gtk.Notebook()
    for title, names in MENUS.items():
        top = Gtk.MenuItem(label=title, submenu=Gtk.Menu())
        for name in names:
            item = Gtk.MenuItem(label=name)
            item.connect('activate', lambda _, name=name: dialog.show_all() if name == 'Settings...' else log(name))
            top.get_submenu().add(item)
        bar.add(top)
    box = Gtk.Box(orientation=1)
    box.add(bar)
    main.add(box)

    def add_field(page, name):
        entry = Gtk.Entry(visible=True)
        entry.get_accessible().set_name(name)
        entry.connect('changed', lambda _: log(name, entry.get_text()))
        page.add(entry)

    general, layout, twin = Gtk.Box(orientation=1), Gtk.Box(orientation=1), Gtk.CheckButton(label='Second title')
    add_field(general, 'Title')
    twin.connect('toggled', lambda _: add_field(general, 'Title'))
    general.add(twin)
    add_field(layout, 'Width')

    def ask(opener):
        question, entry = Gtk.Dialog(title='Question', transient_for=dialog), Gtk.Entry(visible=True)
        entry.connect('activate', lambda _: (log(opener.get_label(), entry.get_text()), question.destroy()))
        question.vbox.add(entry)
        question.run()

    for opener in Gtk.Button(label='Ask by button'), Gtk.CheckButton(label='Ask by checkbox'):
        opener.connect('clicked', ask)
        general.add(opener)
    for page, name in [(general, 'General'), (layout, 'Layout')]:
        tabs.append_page(page, Gtk.Label(label=name))
    dialog.vbox.add(tabs)
    main.show_all()
    Gtk.main()


def qt():
    from PyQt5 import QtWidgets as W
    app = W.QApplication(['settings'])
    main, grid = W.QMainWindow(windowTitle='Main'), W.QListWidget(viewMode=W.QListView.IconMode)
    grid.addItems(f'File {number}' for number in range(3000))
    grid.currentTextChanged.connect(log)
    main.setCentralWidget(grid)
    dialog, tabs = W.QDialog(main, windowTitle='Settings'), W.QTabWidget()
    for title, names in MENUS.items():
        menu = main.menuBar().addMenu(title)
        for name in names:
            menu.addAction(name, dialog.show if name == 'Settings...' else lambda name=name: log(name))
    for title, name in [('General', 'Title'), ('Layout', 'Width')]:
        # The label is no buddy, so Qt names the field after its group box.
        page, entry = W.QGroupBox('Options'), W.QLineEdit()
        row = W.QHBoxLayout(page)
        row.addWidget(W.QLabel(name))
        row.addWidget(entry)
        entry.textChanged.connect(lambda text, name=name: log(name, text))
        tabs.addTab(page, title)
    W.QVBoxLayout(dialog).addWidget(tabs)
    main.resize(400, 300)
    main.show()
    app.exec()


MENUS = {'File': ['Page Setup', 'Reset'], 'Edit': ['Settings...', 'Reset']}
{'gtk': gtk, 'qt': qt}[sys.argv[1]]()
