/* Programs that behave as parts of Windows 11 and its apps are reported to. The first argument chooses one, and the
   second is the file that it reports to, as a witness does. Each names the source of its behaviour. */
#include <initguid.h>
#include <stdio.h>
#include <windows.h>
#include <oleacc.h>
#include <shlobj.h>
#include <windowsx.h>

static FILE *log_file;
static const char *mode;
static HWND frame, field, popup;
static WNDPROC edit_procedure;
enum { FIELD = 1, OPEN, CHOOSE, ASK };
#define IS(name) !strcmp(mode, name)

static void report(const char *type, const WCHAR *text) {
  fprintf(log_file, "{\"type\":\"%s\",\"text\":\"", type);
  for (; *text; text++)
    if (*text != '\r') fprintf(log_file, "\\u%04x", *text);
  fprintf(log_file, "\"}\n");
  fflush(log_file);
}

static LRESULT CALLBACK on_field(HWND window, UINT message, WPARAM w, LPARAM l) {
  static DWORD last_time;
  static WPARAM last_character;
  /* rustdesk/rustdesk 15243: Notepad repeats one character in place of those that follow within about 20 ms. */
  if (IS("editor") && message == WM_CHAR) {
    if (GetTickCount() - last_time < 20) w = last_character;
    last_time = GetTickCount(), last_character = w;
  }
  /* A program that is slow with each key, while it goes on answering messages between them. */
  if (IS("sluggish") && message == WM_CHAR) Sleep(40);
  return CallWindowProcW(edit_procedure, window, message, w, l);
}

/* A list that claims 100,000 rows, or takes 150 ms over each name while it goes on reading messages. */
static HRESULT query(IAccessible *self, REFIID iid, void **out) {
  *out = IsEqualIID(iid, &IID_IUnknown) || IsEqualIID(iid, &IID_IDispatch) || IsEqualIID(iid, &IID_IAccessible) ? self : NULL;
  return *out ? S_OK : E_NOINTERFACE;
}
static ULONG count_reference(IAccessible *self) { return 1; }
static HRESULT child_count(IAccessible *self, LONG *out) { return *out = IS("huge") ? 100000 : 200, S_OK; }
static HRESULT child(IAccessible *self, VARIANT part, IDispatch **out) { return *out = NULL, S_FALSE; }
static HRESULT integer(VARIANT *out, LONG value) { return V_VT(out) = VT_I4, V_I4(out) = value, S_OK; }
static HRESULT state(IAccessible *self, VARIANT part, VARIANT *out) { return integer(out, IS("huge") && part.lVal > 10 ? STATE_SYSTEM_OFFSCREEN : 0); }
static HRESULT role(IAccessible *self, VARIANT part, VARIANT *out) { return integer(out, part.lVal ? ROLE_SYSTEM_LISTITEM : ROLE_SYSTEM_LIST); }
static HRESULT name(IAccessible *self, VARIANT part, BSTR *out) {
  WCHAR text[20];
  if (IS("slow")) Sleep(150);
  wsprintfW(text, L"Row %ld", part.lVal);
  return *out = SysAllocString(text), S_OK;
}
static HRESULT location(IAccessible *self, LONG *x, LONG *y, LONG *width, LONG *height, VARIANT part) {
  RECT area;
  GetWindowRect(field, &area);
  return *x = area.left + (part.lVal - 1) / 10 * 18, *y = area.top + (part.lVal - 1) % 10 * 12, *width = 18, *height = 12, S_OK;
}
static IAccessibleVtbl list_methods = {
  .QueryInterface = query, .AddRef = count_reference, .Release = count_reference, .get_accChildCount = child_count,
  .get_accChild = child, .get_accName = name, .get_accRole = role, .get_accState = state, .accLocation = location,
};
static HRESULT not_implemented(void) { return E_NOTIMPL; }
static IAccessible list = {&list_methods};

static LRESULT CALLBACK on_window(HWND window, UINT message, WPARAM w, LPARAM l) {
  WCHAR text[1024];
  if (message == WM_GETOBJECT && window == field && (LONG)l == OBJID_CLIENT) return LresultFromObject(&IID_IAccessible, w, (IUnknown *)&list);
  if (message == WM_COMMAND) {
    if (w == MAKEWPARAM(FIELD, EN_CHANGE)) GetWindowTextW(field, text, 1024), report("text", text);
    if (w == OPEN) report("pressed", GetKeyState(VK_CONTROL) < 0 ? L"ctrl" : L""), ShowWindow(popup, SW_SHOWNA);
    if (w == CHOOSE) report("chosen", L""), ShowWindow(popup, SW_HIDE);
    if (w == ASK) MessageBoxW(frame, L"Are you sure?", L"Question", MB_OK);
  }
  if (message == WM_SETFOCUS && window == frame) SetFocus(field);
  if (message == WM_MOUSEACTIVATE && window == popup) return MA_NOACTIVATE;
  if (message == WM_PAINT && window == frame) report("ready", L"");
  if (message == WM_DESTROY && window == frame) PostQuitMessage(0);
  return DefWindowProcW(window, message, w, l);
}

static HWND make(DWORD extra, const WCHAR *class, const WCHAR *text, DWORD style, int x, int y, int width, int height, HWND parent, INT_PTR id) {
  WNDCLASSW known;
  if (!GetClassInfoW(NULL, class, &known)) RegisterClassW(&(WNDCLASSW){.lpfnWndProc = on_window, .hbrBackground = (HBRUSH)(COLOR_BTNFACE + 1), .lpszClassName = class});
  return CreateWindowExW(extra, class, text, style, x, y, width, height, parent, (HMENU)id, NULL, NULL);
}

static void make_frame(const WCHAR *class, const WCHAR *field_class) {
  const DWORD CHILD = WS_CHILD | WS_VISIBLE;
  WCHAR title[40];
  wsprintfW(title, L"Quirk %hs", mode);
  frame = make(0, class, title, WS_OVERLAPPEDWINDOW, 100, 80, 420, 300, NULL, 0);
  field = make(0, field_class, L"", CHILD | WS_BORDER | ES_MULTILINE | ES_AUTOVSCROLL, 20, 20, 360, 120, frame, FIELD);
  make(0, L"BUTTON", L"Open", CHILD, 20, 150, 100, 30, frame, OPEN);
  make(0, L"BUTTON", L"Ask", CHILD, 130, 150, 100, 30, frame, ASK);
  ShowWindow(frame, SW_SHOW);
}

/* Runs the rest of the command line, and gives its exit code. Its output is this program's. */
static int run_rest(HANDLE job) {
  STARTUPINFOW startup = {sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE), .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started;
  DWORD code;
  MSG message;
  if (!CreateProcessW(NULL, wcsstr(GetCommandLineW(), L" -- ") + 4, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &started)) return 100;
  if (job) AssignProcessToJobObject(job, started.hProcess);
  ResumeThread(started.hThread);
  while (MsgWaitForMultipleObjects(1, &started.hProcess, FALSE, INFINITE, QS_ALLINPUT) != WAIT_OBJECT_0)
    while (PeekMessageW(&message, NULL, 0, 0, PM_REMOVE)) DispatchMessageW(&message);
  return GetExitCodeProcess(started.hProcess, &code), code;
}

static void copy(UINT format, const void *data, int size) {
  HGLOBAL memory = GlobalAlloc(GMEM_MOVEABLE, size);
  memcpy(GlobalLock(memory), data, size);
  GlobalUnlock(memory);
  SetClipboardData(format, memory);
}

int main(int count, char **arguments) {
  WNDCLASSW edit;
  mode = arguments[1];
  log_file = fopen(arguments[2], "ab");
  CoInitialize(NULL);
  for (void **method = (void **)&list_methods; method < (void **)(&list_methods + 1); method++)
    if (!*method) *method = not_implemented;
  if (IS("job")) {
    /* The Python SDK's client keeps a server in a job that it may not leave, and ends that job. */
    HANDLE job = CreateJobObjectW(NULL, NULL);
    int code = run_rest(job);
    return TerminateJobObject(job, 1), code;
  }
  if (IS("console")) {
    /* microsoft/terminal 12526 and 14196: this window is the shell's, and its owner is the terminal's window. */
    make(0, L"PseudoConsoleWindow", L"", WS_POPUP, 0, 0, 0, 0, FindWindowW(NULL, L"Quirk terminal"), 0);
    return run_rest(NULL);
  }
  if (IS("copy")) {
    /* Copies a password along with a format of the given name and number. */
    OpenClipboard(make(0, L"STATIC", L"", 0, 0, 0, 0, 0, HWND_MESSAGE, 0));
    EmptyClipboard();
    copy(CF_UNICODETEXT, L"hunter2", 16);
    copy(RegisterClipboardFormatA(arguments[3]), &(DWORD){atoi(arguments[4])}, 4);
    return !CloseClipboard();
  }
  if (IS("link")) {
    IShellLinkW *link;
    IPersistFile *file;
    WCHAR path[MAX_PATH];
    CoCreateInstance(&CLSID_ShellLink, NULL, CLSCTX_INPROC_SERVER, &IID_IShellLinkW, (void **)&link);
    link->lpVtbl->SetPath(link, L"C:\\windows\\notepad.exe");
    link->lpVtbl->QueryInterface(link, &IID_IPersistFile, (void **)&file);
    return wsprintfW(path, L"%hs", arguments[3]), FAILED(file->lpVtbl->Save(file, path, TRUE));
  }
  if (IS("has-format")) return !IsClipboardFormatAvailable(RegisterClipboardFormatA(arguments[3]));
  if (IS("hold")) return keybd_event(VK_LCONTROL, 0x1d, 0, 0), 0;
  if (IS("inject")) {
    /* Another program's synthetic input, for as long as its file exists. */
    report("ready", L"");
    for (int step = 0; GetFileAttributesA(arguments[3]) != INVALID_FILE_ATTRIBUTES; step++, Sleep(30))
      keybd_event(VK_F20, 0, step % 2 ? KEYEVENTF_KEYUP : 0, 0);
    return keybd_event(VK_F20, 0, KEYEVENTF_KEYUP, 0), 0;
  }

  GetClassInfoW(NULL, L"EDIT", &edit);
  edit_procedure = edit.lpfnWndProc, edit.lpfnWndProc = on_field, edit.lpszClassName = L"RichEditD2DPT", edit.style |= CS_GLOBALCLASS;
  RegisterClassW(&edit);
  if (IS("core")) {
    /* microsoft/PowerToys 1766: a UWP app has only this window, inside the frame of another process. */
    frame = make(0, L"Windows.UI.Core.CoreWindow", L"", WS_CHILD | WS_VISIBLE, 0, 200, 100, 40, FindWindowW(L"ApplicationFrameWindow", NULL), 0);
    report("ready", L"");
  } else if (IS("shell")) {
    frame = make(0, L"Progman", L"Program Manager", WS_POPUP, 0, 0, 0, 0, NULL, 0);
    if (((BOOL (*)(HWND))GetProcAddress(GetModuleHandleA("user32"), "SetShellWindow"))(frame)) report("ready", L"");
  } else make_frame(IS("frame") ? L"ApplicationFrameWindow" : L"Quirk", IS("editor") ? L"RichEditD2DPT" : IS("huge") || IS("slow") ? L"Rows" : L"EDIT");
  if (IS("popup")) {
    /* robmikh/Win32CaptureSample, WindowList.cpp: a XAML popup has a title, which is translated. */
    popup = make(0, L"Xaml_WindowedPopupClass", L"H\u00f4te contextuel", WS_POPUP, 130, 290, 160, 60, frame, 0);
    make(0, L"BUTTON", L"Choose", WS_CHILD | WS_VISIBLE, 10, 10, 120, 30, popup, CHOOSE);
  }
  if (IS("overlay")) {
    /* petoncle/mousemaster 96: NVIDIA's overlay lies over the whole screen. It is not WS_EX_TRANSPARENT: only its clear
       pixels let clicks through. Wine's hit tests ignore those, but follow a region. */
    HWND overlay = make(WS_EX_LAYERED | WS_EX_TOPMOST, L"CEF-OSC-WIDGET", L"Game overlay", WS_POPUP, 0, 0, 1000, 600, NULL, 0);
    SetLayeredWindowAttributes(overlay, GetSysColor(COLOR_BTNFACE), 0, LWA_COLORKEY);
    if (GetProcAddress(GetModuleHandleA("ntdll"), "wine_get_version")) SetWindowRgn(overlay, CreateRectRgn(0, 0, 4, 4), FALSE);
    ShowWindow(overlay, SW_SHOWNA);
  }
  for (MSG message; GetMessageW(&message, NULL, 0, 0);) {
    /* TigerVNC/tigervnc 1847: a viewer passes on scan codes, and ignores a key that only carries a character. */
    if (IS("viewer") && message.message == WM_KEYDOWN && LOWORD(message.wParam) == VK_PACKET) continue;
    TranslateMessage(&message);
    DispatchMessageW(&message);
  }
  return 0;
}
