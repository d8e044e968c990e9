"""Shows a form in Qt. Arguments: the form's file, the style, the scale and the font. See ../form-layout.ts."""
import sys
from PyQt5 import QtWidgets as W
from PyQt5.QtCore import QPoint, Qt, QTimer
from PyQt5.QtGui import QColor, QFont, QPalette

path, style, scale, family = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
app = W.QApplication(['form'])
app.setStyle(style.removesuffix('-dark'))
app.setFont(QFont(family, 10))
if style.endswith('-dark'):
    palette = QPalette(QColor('#353535'))
    palette.setColor(QPalette.Base, QColor('#232323'))
    app.setPalette(palette)
window = W.QWidget()
window.setGeometry(20, 30, 900, 620)


def make(kind, text, is_on, is_right):
    if kind == 'label':
        return W.QLabel(text, alignment=(Qt.AlignRight if is_right else Qt.AlignLeft) | Qt.AlignVCenter)
    if kind in ('text', 'password'):
        return W.QLineEdit(text, echoMode=W.QLineEdit.Normal if kind == 'text' else W.QLineEdit.Password)
    if kind in ('select', 'combo'):
        widget = W.QComboBox(editable=kind == 'combo')
        widget.addItem(text)
        return widget
    if kind == 'spin':
        return W.QSpinBox(maximum=9999, value=int(text))
    if kind == 'checkbox':
        return W.QCheckBox(text, checked=is_on)
    if kind == 'radio':
        return W.QRadioButton(text, autoExclusive=False, checked=is_on)
    if kind == 'button':
        return W.QPushButton(text)
    if kind == 'multiline':
        return W.QPlainTextEdit(text)
    if kind == 'tabs':
        widget = W.QTabWidget()
        for title in text.split('|'):
            widget.addTab(W.QWidget(), title)
        widget.setCurrentIndex(int(is_on))
        return widget
    head, *rows = [row.split('|') for row in text.split(';')]
    widget = W.QTableWidget(len(rows), len(head))
    widget.setHorizontalHeaderLabels(head)
    widget.verticalHeader().hide()
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            widget.setItem(row, column, W.QTableWidgetItem(cell))
    return widget


widgets = []
for line in open(path, encoding='utf8').read().splitlines():
    kind, x, y, width, height, flags, text = line.split('\t')
    widget = make(kind, text, 'o' in flags, 'r' in flags)
    widget.setParent(window)
    hint = widget.sizeHint()
    widget.setGeometry(int(x), int(y) - (0 if int(height) else hint.height() // 2), int(width) or hint.width(), int(height) or hint.height())
    widgets.append((widget, flags))


def report():
    for widget, flags in widgets:
        if 'f' in flags:
            window.setAttribute(Qt.WA_KeyboardFocusChange)
            widget.setFocus(Qt.TabFocusReason)
            if isinstance(widget, W.QLineEdit) and 's' not in flags:
                widget.end(False)
    corners = [(widget, widget.mapToGlobal(QPoint())) for widget, _ in widgets]
    print(*(','.join(str(length * scale) for length in (at.x(), at.y(), w.width(), w.height())) for w, at in corners), flush=True)


window.show()
QTimer.singleShot(300, report)
app.exec_()
