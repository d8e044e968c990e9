/* The Win32 witness. See witness.ts. */
#include <stdio.h>
#include <windows.h>
#include <windowsx.h>

static FILE *log_file;
static HWND field, check, status;
static WNDPROC field_procedure;
static const RECT PAD = {20, 20, 320, 170};
/* Follows the key messages in their order. Under Wine, GetKeyState can run ahead of the message in hand. */
static BOOL is_down[256];
enum { FIELD = 1, PRESS, CHECK };

static void report(const char *type, const char *details) {
  const char *held[] = {"", ",\"alt\"", ",\"ctrl\"", ",\"shift\""};
  char modifiers[40];
  sprintf(modifiers, "%s%s%s", held[is_down[VK_MENU]], held[2 * is_down[VK_CONTROL]], held[3 * is_down[VK_SHIFT]]);
  fprintf(log_file, "{\"type\":\"%s\",\"modifiers\":[%s]%s}\n", type, modifiers + (modifiers[0] != 0), details);
  fflush(log_file);
}

static void report_pointer(const char *type, const char *button, LPARAM at) {
  char details[80];
  sprintf(details, ",\"button\":\"%s\",\"x\":%ld,\"y\":%ld", button, GET_X_LPARAM(at) - PAD.left, GET_Y_LPARAM(at) - PAD.top);
  report(type, details);
}

static void report_text(void) {
  static WCHAR text[4096];
  static char details[sizeof text * 3 + 16];
  char *end = details + sprintf(details, ",\"text\":\"");
  GetWindowTextW(field, text, 4096);
  for (WCHAR *unit = text; *unit; unit++)
    if (*unit != '\r') end += sprintf(end, "\\u%04x", *unit);
  sprintf(end, "\"");
  report("text", details);
}

static LRESULT CALLBACK on_field(HWND window, UINT message, WPARAM key, LPARAM flags) {
  if (message == WM_KEYDOWN && key != VK_SHIFT && key != VK_CONTROL && key != VK_PACKET) {
    char letter[] = {key | 0x20, 0}, details[80];
    const char *name = key == VK_RETURN ? "Enter" : key == VK_LEFT ? "ArrowLeft" : key == VK_NEXT ? "PageDown" : key == VK_F2 ? "F2" : key == ' ' || isupper(key) ? letter : "";
    sprintf(details, ",\"key\":\"%s\",\"scanCode\":%d,\"isExtended\":%d", name, (int)(flags >> 16) & 0xff, (int)(flags >> 24) & 1);
    report("key", details);
    if (key == 'A' && is_down[VK_CONTROL]) SendMessageW(window, EM_SETSEL, 0, -1);
  }
  return CallWindowProcW(field_procedure, window, message, key, flags);
}

static LRESULT CALLBACK on_window(HWND window, UINT message, WPARAM w, LPARAM l) {
  static int presses;
  const char *extra = HIWORD(w) == XBUTTON1 ? "back" : "forward";
  char text[60];
  PAINTSTRUCT paint;
  switch (message) {
  case WM_LBUTTONDBLCLK: report_pointer("double", "left", l); /* It is a press too. */
  case WM_LBUTTONDOWN: report_pointer("down", "left", l); return 0;
  case WM_LBUTTONUP: report_pointer("up", "left", l); return 0;
  case WM_RBUTTONDOWN: report_pointer("down", "right", l); return 0;
  case WM_RBUTTONUP: report_pointer("up", "right", l); return 0;
  case WM_MBUTTONDOWN: report_pointer("down", "middle", l); return 0;
  case WM_MBUTTONUP: report_pointer("up", "middle", l); return 0;
  case WM_XBUTTONDOWN: case WM_XBUTTONDBLCLK: report_pointer("down", extra, l); return 1;
  case WM_XBUTTONUP: report_pointer("up", extra, l); return 1;
  case WM_MOUSEMOVE: report_pointer("move", "", l); return 0;
  case WM_MOUSEWHEEL: case WM_MOUSEHWHEEL: {
    int notches = GET_WHEEL_DELTA_WPARAM(w) / WHEEL_DELTA;
    sprintf(text, ",\"dx\":%d,\"dy\":%d", message == WM_MOUSEHWHEEL ? notches : 0, message == WM_MOUSEWHEEL ? -notches : 0);
    report("scroll", text);
    return 0;
  }
  case WM_COMMAND:
    if (w == MAKEWPARAM(FIELD, EN_CHANGE)) SetTimer(window, FIELD, 20, NULL);
    if (w == CHECK) report("toggled", Button_GetCheck(check) ? ",\"checked\":true" : ",\"checked\":false");
    if (w == PRESS) {
      sprintf(text, "Pressed %d times", ++presses);
      SetWindowTextA(status, text);
      report("pressed", "");
    }
    if (w == CHECK || w == PRESS) SetFocus(field);
    return 0;
  case WM_TIMER: KillTimer(window, FIELD); report_text(); return 0;
  case WM_ACTIVATEAPP: ZeroMemory(is_down, sizeof is_down); return 0;
  case WM_SETFOCUS: SetFocus(field); return 0;
  case WM_PAINT:
    BeginPaint(window, &paint);
    SetDCBrushColor(paint.hdc, RGB(200, 30, 90));
    FillRect(paint.hdc, &PAD, GetStockObject(DC_BRUSH));
    EndPaint(window, &paint);
    report("ready", "");
    return 0;
  case WM_DESTROY: PostQuitMessage(0); return 0;
  }
  return DefWindowProcW(window, message, w, l);
}

static HWND add(HWND window, const WCHAR *class, const WCHAR *text, DWORD style, int top, int width, int height, INT_PTR id) {
  HWND child = CreateWindowW(class, text, WS_CHILD | WS_VISIBLE | style, 20, top, width, height, window, (HMENU)id, NULL, NULL);
  SetWindowFont(child, CreateFontW(-14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ANTIALIASED_QUALITY, 0, L"Tahoma"), FALSE);
  return child;
}

int main(int count, char **arguments) {
  log_file = fopen(arguments[count - 1], "ab");
  RegisterClassW(&(WNDCLASSW){.style = CS_DBLCLKS, .lpfnWndProc = on_window, .hbrBackground = (HBRUSH)(COLOR_BTNFACE + 1), .lpszClassName = L"Witness"});
  HWND window = CreateWindowW(L"Witness", L"Witness", WS_OVERLAPPEDWINDOW, 100, 80, 520, 440, NULL, NULL, NULL, NULL);
  field = add(window, L"EDIT", L"", WS_BORDER | ES_MULTILINE | ES_AUTOVSCROLL, 180, 460, 90, FIELD);
  field_procedure = (WNDPROC)SetWindowLongPtrW(field, GWLP_WNDPROC, (LONG_PTR)on_field);
  add(window, L"BUTTON", L"Press here", 0, 280, 110, 30, PRESS);
  check = add(window, L"BUTTON", L"Remember me", BS_AUTOCHECKBOX, 320, 200, 24, CHECK);
  status = add(window, L"STATIC", L"Nothing yet", 0, 355, 200, 24, 0);
  ShowWindow(window, SW_SHOW);
  for (MSG message; GetMessageW(&message, NULL, 0, 0);) {
    if (message.message == WM_KEYDOWN || message.message == WM_SYSKEYDOWN) is_down[LOBYTE(message.wParam)] = TRUE;
    if (message.message == WM_KEYUP || message.message == WM_SYSKEYUP) is_down[LOBYTE(message.wParam)] = FALSE;
    /* The wheel goes to the focus, and the field would keep it. */
    if (message.message == WM_MOUSEWHEEL || message.message == WM_MOUSEHWHEEL) message.hwnd = window;
    TranslateMessage(&message);
    DispatchMessageW(&message);
  }
  return 0;
}
