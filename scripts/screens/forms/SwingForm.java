import java.awt.*;
import java.nio.file.*;
import java.util.*;
import javax.swing.*;

/** Shows a form in Swing. Arguments: the form's file, the look and feel, and the scale. See ../form-layout.ts. */
public class SwingForm {
  static JComponent make(String kind, String text, boolean isOn, boolean isRight) {
    switch (kind) {
      case "label": return new JLabel(text, isRight ? JLabel.RIGHT : JLabel.LEFT);
      case "text": return new JTextField(text);
      case "password": return new JPasswordField(text);
      case "spin": return new JSpinner(new SpinnerNumberModel(Integer.parseInt(text), 0, 9999, 1));
      case "checkbox": return new JCheckBox(text, isOn);
      case "radio": return new JRadioButton(text, isOn);
      case "button": return new JButton(text);
      case "multiline": return new JScrollPane(new JTextArea(text));
      case "select", "combo":
        var box = new JComboBox<>(new String[] {text});
        box.setEditable(kind.equals("combo"));
        return box;
      case "tabs":
        var tabs = new JTabbedPane();
        for (var title : text.split("\\|")) tabs.add(title, new JPanel());
        tabs.setSelectedIndex(isOn ? 1 : 0);
        return tabs;
      default:
        var rows = Arrays.stream(text.split(";")).map(row -> row.split("\\|")).toArray(String[][]::new);
        return new JScrollPane(new JTable(Arrays.copyOfRange(rows, 1, rows.length), rows[0]));
    }
  }

  public static void main(String[] args) throws Exception {
    for (var look : UIManager.getInstalledLookAndFeels())
      if (look.getName().equals(args[1])) UIManager.setLookAndFeel(look.getClassName());
    int scale = Integer.parseInt(args[2]);
    var frame = new JFrame();
    frame.setLayout(null);
    frame.setBounds(20, 20, 900, 650);
    var widgets = new LinkedHashMap<JComponent, String>();
    for (var line : Files.readAllLines(Path.of(args[0]))) {
      var parts = line.split("\t", -1);
      var box = Arrays.stream(parts, 1, 5).mapToInt(Integer::parseInt).toArray();
      var widget = make(parts[0], parts[6], parts[5].contains("o"), parts[5].contains("r"));
      var hint = widget.getPreferredSize();
      widget.setBounds(box[0], box[1] - (box[3] > 0 ? 0 : hint.height / 2), box[2] > 0 ? box[2] : hint.width + 4, box[3] > 0 ? box[3] : hint.height);
      frame.add(widget);
      widgets.put(widget, parts[5]);
    }
    frame.setVisible(true);
    Thread.sleep(1000);
    SwingUtilities.invokeAndWait(() -> {
      var boxes = new StringJoiner(" ");
      widgets.forEach((widget, flags) -> {
        if (flags.contains("f")) widget.requestFocus();
        if (flags.contains("f") && widget instanceof JTextField field)
          field.select(flags.contains("s") ? 0 : field.getText().length(), field.getText().length());
        var at = widget.getLocationOnScreen();
        boxes.add(at.x * scale + "," + at.y * scale + "," + widget.getWidth() * scale + "," + widget.getHeight() * scale);
      });
      System.out.println(boxes);
    });
  }
}
