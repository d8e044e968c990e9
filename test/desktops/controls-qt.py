"""The controls contract's window in Qt. It reports as a witness does. See witness.ts."""
import json
import sys

from PyQt5.QtCore import Qt, QTimer
from PyQt5.QtWidgets import QApplication, QCheckBox, QLabel, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

log = open(sys.argv[1], "a", buffering=1)


def report(kind, **details):
    log.write(json.dumps({"type": kind, **details}) + "\n")


class Pad(QLabel):
    def mousePressEvent(self, _):
        report("down")

    def mouseReleaseEvent(self, _):
        report("up")


def on_press():
    global presses
    presses += 1
    status.setText(f"Pressed {presses} times")
    report("pressed")


app = QApplication([])
presses = 0
pad = Pad(styleSheet="background: rgb(200, 30, 90)")
pad.setFixedSize(300, 150)
field = QPlainTextEdit(maximumHeight=80)
field.textChanged.connect(lambda: report("text", text=field.toPlainText()))
button = QPushButton("Press here", focusPolicy=Qt.NoFocus, clicked=on_press)
check = QCheckBox("Remember me", focusPolicy=Qt.NoFocus, toggled=lambda checked: report("toggled", checked=checked))
status = QLabel("Nothing yet")
window = QWidget(windowTitle="Witness")
column = QVBoxLayout(window)
for part in (pad, field, button, check, status):
    column.addWidget(part)
window.move(60, 50)
window.show()
field.setFocus()
QTimer.singleShot(0, lambda: report("ready"))
app.exec_()
