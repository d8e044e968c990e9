// Shows a form in Win32. Arguments: the form's file, "classic" or "themed", and the scale. See ../form-layout.ts.
#include <windows.h>
#include <commctrl.h>
#include <stdio.h>
#include <uxtheme.h>

static HWND window;
static HFONT font;
static BOOL is_classic;

static HWND add(const char *class, const char *text, DWORD style, DWORD extended, RECT box) {
  HWND control = CreateWindowExA(extended, class, text, WS_CHILD | WS_VISIBLE | style, box.left, box.top, box.right, box.bottom, window, 0, 0, 0);
  if (is_classic) SetWindowTheme(control, L"", L"");
  SendMessageA(control, WM_SETFONT, (WPARAM)font, TRUE);
  return control;
}

static HWND add_table(char *text, RECT box) {
  HWND list = add(WC_LISTVIEWA, "", LVS_REPORT, WS_EX_CLIENTEDGE, box);
  int index = 0;
  for (char *cell = strtok(text, "|;"); cell; cell = strtok(NULL, "|;"), index++) {
    LVCOLUMNA column = {LVCF_TEXT | LVCF_WIDTH, 0, box.right / 3 - 4, cell};
    LVITEMA item = {LVIF_TEXT, index / 3 - 1, index % 3, 0, 0, cell};
    if (index < 3) SendMessageA(list, LVM_INSERTCOLUMNA, index, (LPARAM)&column);
    else SendMessageA(list, index % 3 ? LVM_SETITEMA : LVM_INSERTITEMA, 0, (LPARAM)&item);
  }
  return list;
}

// The box holds the left, the top, the width and the height.
static HWND make(const char *kind, char *text, BOOL is_on, BOOL is_right, RECT box) {
  HWND control;
  if (!strcmp(kind, "label")) return add("STATIC", text, SS_CENTERIMAGE | (is_right ? SS_RIGHT : 0), 0, box);
  if (!strcmp(kind, "button")) return add("BUTTON", text, 0, 0, box);
  if (!strcmp(kind, "table")) return add_table(text, box);
  if (!strcmp(kind, "checkbox") || !strcmp(kind, "radio")) {
    control = add("BUTTON", text, *kind == 'c' ? BS_CHECKBOX : BS_RADIOBUTTON, 0, box);
    SendMessageA(control, BM_SETCHECK, is_on, 0);
  } else if (!strcmp(kind, "select") || !strcmp(kind, "combo")) {
    control = add("COMBOBOX", "", *kind == 's' ? CBS_DROPDOWNLIST : CBS_DROPDOWN, 0, box);
    SendMessageA(control, CB_ADDSTRING, 0, (LPARAM)text);
    SendMessageA(control, CB_SETCURSEL, 0, 0);
  } else if (!strcmp(kind, "tabs")) {
    control = add(WC_TABCONTROLA, "", 0, 0, box);
    for (char *title = strtok(text, "|"); title; title = strtok(NULL, "|"))
      SendMessageA(control, TCM_INSERTITEMA, 99, (LPARAM) & (TCITEMA){TCIF_TEXT, 0, 0, title});
    SendMessageA(control, TCM_SETCURSEL, is_on, 0);
  } else {
    DWORD style = *kind == 'p' ? ES_PASSWORD : *kind == 'm' ? ES_MULTILINE | WS_VSCROLL : ES_AUTOHSCROLL;
    control = add("EDIT", text, style, WS_EX_CLIENTEDGE, box);
    if (!strcmp(kind, "spin")) add(UPDOWN_CLASSA, "", UDS_AUTOBUDDY | UDS_ALIGNRIGHT, 0, box);
  }
  return control;
}

int main(int count, char **args) {
  int scale = atoi(args[3]);
  is_classic = !strcmp(args[2], "classic");
  InitCommonControls();
  font = CreateFontA(-12 * scale, 0, 0, 0, FW_NORMAL, 0, 0, 0, 0, 0, 0, 0, 0, "Tahoma");
  RegisterClassA(&(WNDCLASSA){.lpfnWndProc = DefWindowProcA, .hbrBackground = (HBRUSH)(COLOR_BTNFACE + 1), .lpszClassName = "form"});
  window = CreateWindowA("form", "Form", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 20, 20, 900 * scale, 650 * scale, 0, 0, 0, 0);
  FILE *file = fopen(args[1], "r");
  char line[999], kind[20], flags[9];
  while (fgets(line, sizeof line, file)) {
    int x, y, width, height;
    sscanf(line, "%19s %d %d %d %d %8s", kind, &x, &y, &width, &height, flags);
    char *text = strrchr(line, '\t') + 1;
    text[strcspn(text, "\n")] = 0;
    RECT box = {x * scale, (height ? y : y - 11) * scale, (width ? width : 170) * scale, (height ? height : 22) * scale};
    HWND control = make(kind, text, !!strchr(flags, 'o'), !!strchr(flags, 'r'), box);
    if (strchr(flags, 'f')) {
      SetFocus(control);
      SendMessageA(control, EM_SETSEL, strchr(flags, 's') ? 0 : 99, 99);
    }
    GetWindowRect(control, &box);
    printf("%ld,%ld,%ld,%ld ", box.left, box.top, box.right - box.left, box.bottom - box.top);
  }
  RedrawWindow(window, NULL, NULL, RDW_UPDATENOW | RDW_ALLCHILDREN);
  puts("");
  fflush(stdout);
  for (MSG message; GetMessageA(&message, 0, 0, 0);) DispatchMessageA(&message);
}
