/* A window of standard controls, and of parts that it offers through its own MSAA object, some of which misbehave.
   It reports as a witness does, to the file that is its argument. It hangs for as long as "<that file>.hang" exists. */
#include <initguid.h>
#include <stdio.h>
#include <windows.h>
#include <oleacc.h>
#include <windowsx.h>

static FILE *log_file;
static char hang_file[MAX_PATH];
static HWND form, board, notes, fruit, sheet, page;
static BOOL is_trap_set;
enum { NOTES = 1, FRUIT, COVER, UNDER, FREEZE, SET_TRAP, BROWSE };
enum { ASK = 1, PIN, PARTS = PIN };
static const WCHAR *NAMES[] = {L"Board", L"Ask", L"Pin"};

static void report(const char *type, int number) {
  fprintf(log_file, "{\"type\":\"%s\",\"number\":%d}\n", type, number);
  fflush(log_file);
}

static void hang(void) {
  report("hanging", 0);
  while (GetFileAttributesA(hang_file) != INVALID_FILE_ATTRIBUTES) Sleep(20);
}

static HRESULT query(IAccessible *self, REFIID iid, void **out) {
  *out = IsEqualIID(iid, &IID_IUnknown) || IsEqualIID(iid, &IID_IDispatch) || IsEqualIID(iid, &IID_IAccessible) ? self : NULL;
  return *out ? S_OK : E_NOINTERFACE;
}
static ULONG count_reference(IAccessible *self) { return 1; }
static HRESULT child_count(IAccessible *self, LONG *out) { return *out = PARTS, S_OK; }
static HRESULT child(IAccessible *self, VARIANT part, IDispatch **out) { return *out = NULL, S_FALSE; }
static HRESULT integer(VARIANT *out, LONG value) { return V_VT(out) = VT_I4, V_I4(out) = value, S_OK; }
static HRESULT state(IAccessible *self, VARIANT part, VARIANT *out) { return integer(out, part.lVal == PIN ? STATE_SYSTEM_PROTECTED : 0); }
static HRESULT role(IAccessible *self, VARIANT part, VARIANT *out) {
  return integer(out, part.lVal == PIN ? ROLE_SYSTEM_TEXT : part.lVal ? ROLE_SYSTEM_PUSHBUTTON : ROLE_SYSTEM_TOOLBAR);
}
static HRESULT name(IAccessible *self, VARIANT part, BSTR *out) {
  if (is_trap_set) is_trap_set = FALSE, hang();
  return *out = SysAllocString(NAMES[part.lVal]), S_OK;
}
static HRESULT value(IAccessible *self, VARIANT part, BSTR *out) {
  report("password read", 0);
  return *out = SysAllocString(L"hunter2"), S_OK;
}
static HRESULT location(IAccessible *self, LONG *x, LONG *y, LONG *width, LONG *height, VARIANT part) {
  RECT area;
  GetWindowRect(board, &area);
  return *x = area.left + 60 * (part.lVal - 1), *y = area.top, *width = 50, *height = 30, S_OK;
}
/* UI Automation's own bridge to MSAA asks for more than the engine does, and an entry left out would be a null pointer. */
static HRESULT not_implemented(void) { return E_NOTIMPL; }
static HRESULT choose(IAccessible *self, LONG flags, VARIANT part) { return E_NOTIMPL; }
static HRESULT press(IAccessible *self, VARIANT part) {
  report("pressed", part.lVal);
  if (part.lVal == ASK) report("answered", MessageBoxW(form, L"Are you sure?", L"Question", MB_YESNO));
  return S_OK;
}
static IAccessibleVtbl board_methods = {
  .QueryInterface = query, .AddRef = count_reference, .Release = count_reference, .get_accChildCount = child_count,
  .get_accChild = child, .get_accName = name, .get_accValue = value, .get_accRole = role, .get_accState = state,
  .accLocation = location, .accSelect = choose, .accDoDefaultAction = press,
};
static IAccessible board_object = {&board_methods};

static LRESULT CALLBACK on_window(HWND window, UINT message, WPARAM w, LPARAM l) {
  if (message == WM_GETOBJECT && window == board && (LONG)l == OBJID_CLIENT) return LresultFromObject(&IID_IAccessible, w, (IUnknown *)&board_object);
  /* Chromium builds a page's tree a moment after it has been asked for object 1. */
  if (message == WM_GETOBJECT && window == page && (LONG)l == 1) SetTimer(page, 1, 200, NULL);
  if (message == WM_LBUTTONUP && window == board && GET_X_LPARAM(l) < 50) press(&board_object, (VARIANT){.lVal = ASK});
  if (message == WM_TIMER) SetPropW(page, L"has tree", page);
  if (message == WM_COMMAND) {
    if (w == BROWSE) ShowWindow(page, SW_SHOWNA), report("browsing", 0);
    if (w == MAKEWPARAM(NOTES, EN_CHANGE)) report(Edit_GetModify(notes) ? "modified" : "set", Edit_GetLineCount(notes));
    if (w == MAKEWPARAM(FRUIT, CBN_SELCHANGE)) report("chosen", ComboBox_GetCurSel(fruit));
    if (w == COVER) ShowWindow(sheet, SW_SHOW), report("covered", 0);
    if (w == UNDER) report("under", 0);
    if (w == FREEZE) hang();
    if (w == SET_TRAP) is_trap_set = TRUE, report("trap set", 0);
  }
  if (message == WM_PAINT && window == form) report("ready", 0);
  if (message == WM_DESTROY) PostQuitMessage(0);
  return DefWindowProcW(window, message, w, l);
}

static HWND add(const WCHAR *class, const WCHAR *text, DWORD style, int x, int y, int width, int height, INT_PTR id) {
  HWND control = CreateWindowW(class, text, (WS_CHILD | WS_VISIBLE | WS_CLIPSIBLINGS) ^ style, x, y, width, height, form, (HMENU)id, NULL, NULL);
  SetWindowFont(control, GetStockObject(DEFAULT_GUI_FONT), FALSE);
  return control;
}

int main(int count, char **arguments) {
  log_file = fopen(arguments[count - 1], "ab");
  sprintf(hang_file, "%s.hang", arguments[count - 1]);
  CoInitialize(NULL);
  for (void **method = (void **)&board_methods; method < (void **)(&board_methods + 1); method++)
    if (!*method) *method = not_implemented;
  RegisterClassW(&(WNDCLASSW){.lpfnWndProc = on_window, .hbrBackground = (HBRUSH)(COLOR_BTNFACE + 1), .lpszClassName = L"Form"});
  form = CreateWindowW(L"Form", L"Form", WS_OVERLAPPEDWINDOW, 100, 80, 520, 440, NULL, NULL, NULL, NULL);
  add(L"STATIC", L"&Notes", 0, 20, 10, 80, 20, 0);
  notes = add(L"EDIT", L"", WS_BORDER | ES_MULTILINE | ES_AUTOVSCROLL, 110, 10, 200, 60, NOTES);
  add(L"STATIC", L"Password", 0, 20, 80, 80, 20, 0);
  add(L"EDIT", L"hunter2", WS_BORDER | ES_PASSWORD, 110, 80, 200, 24, 0);
  fruit = add(L"COMBOBOX", L"", CBS_DROPDOWNLIST, 110, 115, 200, 120, FRUIT);
  SendMessageW(fruit, CB_ADDSTRING, 0, (LPARAM)L"Apple");
  SendMessageW(fruit, CB_ADDSTRING, 0, (LPARAM)L"Pear");
  SendMessageW(fruit, CB_SETCURSEL, 0, 0);
  add(L"BUTTON", L"Locked", WS_DISABLED, 20, 155, 100, 30, 0);
  Button_SetCheck(add(L"BUTTON", L"Partly", BS_3STATE, 130, 155, 100, 30, 0), BST_INDETERMINATE);
  add(L"BUTTON", L"Cover", 0, 20, 195, 100, 30, COVER);
  sheet = add(L"Form", L"", WS_VISIBLE, 125, 190, 110, 40, 0);
  add(L"BUTTON", L"Under", 0, 130, 195, 100, 30, UNDER);
  add(L"BUTTON", L"Freeze", 0, 20, 235, 100, 30, FREEZE);
  add(L"BUTTON", L"Set the trap", 0, 130, 235, 100, 30, SET_TRAP);
  board = add(L"Form", L"", 0, 20, 275, 300, 30, 0);
  add(L"BUTTON", L"Browse", 0, 240, 235, 80, 30, BROWSE);
  RegisterClassW(&(WNDCLASSW){.lpfnWndProc = on_window, .lpszClassName = L"Chrome_RenderWidgetHostHWND"});
  page = add(L"Chrome_RenderWidgetHostHWND", L"", WS_VISIBLE, 16, 310, 300, 40, 0);
  ShowWindow(form, SW_SHOW);
  for (MSG message; GetMessageW(&message, NULL, 0, 0);) TranslateMessage(&message), DispatchMessageW(&message);
  return 0;
}
