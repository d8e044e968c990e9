/* CUIAutomation8 for Wine, which has none. It describes every window as the page in ITEMS, and reports what it is asked
   as a witness does, to the file in FAKE_AUTOMATION_LOG. Its tables come from the headers, and a method that it lacks
   is a null pointer. Like the real one, it answers from a cache only what was requested. */
#include <initguid.h>
#include "automation.h"
#include <stdio.h>

#define EXPORT __declspec(dllexport)
#define TYPE(name) UIA_##name##ControlTypeId
enum { INVOKE = 1, TOGGLE = 2, VALUE = 4, RANGE = 8, EXPAND = 16, SELECT = 32, SCROLL = 64, PASSWORD = 128, HEADING = 256, ON = 512, ABSENT = 1024, WINFORM = 2048, DISABLED = 4096, LONG_TEXT = 8192 };
enum { ROOT, LIST, SIZE_BOX, SAVE, SHEET, SMALL, PAGE };
typedef struct { int parent, type; const WCHAR *name; int x, y, width, height, flags; WCHAR text[64]; double number; } Item;
static Item ITEMS[] = {
  [ROOT] = {-1, TYPE(Window), L"Form", 0, 0, 520, 440},
  [LIST] = {ROOT, TYPE(List), L"Rows", 340, 40, 150, 50, SCROLL},
  [SIZE_BOX] = {ROOT, TYPE(ComboBox), L"Size", 340, 100, 150, 20, EXPAND},
  [SAVE] = {ROOT, TYPE(Button), L"Save \u6771\u4eac", 340, 130, 70, 20, INVOKE},
  [SHEET] = {ROOT, TYPE(Group), L"", 415, 125, 80, 30, ABSENT},
  [SMALL] = {SIZE_BOX, TYPE(ListItem), L"Small", 340, 140, 150, 20, SELECT | ABSENT},
  [PAGE] = {-1, TYPE(Document), L"Web page", 20, 310, 300, 60},
  {PAGE, TYPE(Hyperlink), L"Page link", 30, 320, 100, 20, INVOKE},
  {ROOT, TYPE(Edit), L"Essay", 340, 310, 150, 20, VALUE | LONG_TEXT},
  {SAVE, TYPE(Text), L"Save \u6771\u4eac", 345, 132, 60, 16},
  {LIST, TYPE(ListItem), L"First row", 340, 40, 150, 30, SELECT},
  {LIST, TYPE(ListItem), L"Second row", 340, 80, 150, 30, SELECT},
  {LIST, TYPE(ListItem), L"Third row", 340, 110, 150, 30, SELECT},
  {SIZE_BOX, TYPE(ListItem), L"Large", 340, 120, 150, 20, SELECT | ABSENT},
  {ROOT, TYPE(Button), L"Beneath", 420, 130, 70, 20, INVOKE},
  {ROOT, TYPE(Text), L"Options", 340, 160, 150, 20, HEADING},
  {ROOT, TYPE(CheckBox), L"Agree", 340, 185, 70, 20, TOGGLE},
  {ROOT, TYPE(Button), L"Bold", 420, 185, 70, 20, TOGGLE | ON},
  {ROOT, TYPE(Edit), L"City", 340, 210, 150, 20, VALUE, L"Oslo"},
  {ROOT, TYPE(Edit), L"Passphrase", 340, 235, 150, 20, VALUE | PASSWORD, L"hunter2"},
  {ROOT, TYPE(Slider), L"Volume", 340, 260, 150, 20, RANGE, L"", 12.5},
  {ROOT, TYPE(Button), L"Open dialog", 340, 285, 70, 20, INVOKE},
  {ROOT, TYPE(Button), L"Greyed", 420, 285, 70, 20, INVOKE | DISABLED},
  {ROOT, TYPE(Button), L"Old style", 30, 228, 80, 20, INVOKE | WINFORM},
};
enum { COUNT = ARRAYSIZE(ITEMS) };

/* One shape serves every kind of object. */
typedef struct Object {
  void *methods;
  int item, scope, count, properties[32], items[COUNT];
  HWND window;
  struct { int property; VARIANT value; } tests[4];
  int test_count;
} Object;
static LONG objects, strings, focus = -1, size = SMALL;
static void *lent[4096];

static void report(const char *type, int item, const WCHAR *text, double number) {
  FILE *file = fopen(getenv("FAKE_AUTOMATION_LOG"), "ab");
  fprintf(file, "{\"type\":\"%s\",\"item\":\"%.4ls\",\"number\":%g,\"text\":\"", type, ITEMS[item].name, number);
  for (; *text; text++) fprintf(file, "\\u%04x", *text);
  fprintf(file, "\"}\n");
  fclose(file);
}
static BOOL has_file(const char *ending) {
  char path[MAX_PATH];
  sprintf(path, "%s.%s", getenv("FAKE_AUTOMATION_LOG"), ending);
  return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

/* Counts the strings and arrays that the caller has to free. Each lies just behind the start of its block. */
static void *lend(void *memory) {
  for (int at = 0; InterlockedCompareExchangePointer(&lent[at], memory, NULL); at++) {}
  InterlockedIncrement(&strings);
  return memory;
}
static void *before_free(IMallocSpy *self, void *block, BOOL is_spied) {
  for (int at = 0; at < ARRAYSIZE(lent); at++)
    if (lent[at] && (UINT_PTR)lent[at] - (UINT_PTR)block <= 16) lent[at] = NULL, InterlockedDecrement(&strings);
  return block;
}
static void *pass(void *self, void *first) { return first; }
static HRESULT same_object(void *self, REFIID iid, void **out) { return *out = self, S_OK; }
static void *before_resize(void *self, void *block, SIZE_T bytes, void **out) { return *out = block, (void *)bytes; }
static IMallocSpyVtbl spy_methods = {(void *)same_object, (void *)pass, (void *)pass, (void *)pass, (void *)pass, before_free, (void *)pass, (void *)before_resize, (void *)pass, (void *)pass, (void *)pass, (void *)pass, (void *)pass, (void *)pass, (void *)pass};
static IMallocSpy spy = {&spy_methods};

static IUIAutomation2Vtbl automation_methods;
static IUIAutomationElementVtbl element_methods;

static ULONG release(Object *self) {
  BOOL is_automation = self->methods == &automation_methods;
  free(self);
  LONG left = InterlockedDecrement(&objects);
  if (is_automation) report("objects left", ROOT, L"", left), report("strings left", ROOT, L"", strings);
  return 0;
}
#define METHOD(name, function) .name = (void *)function
#define RELEASE METHOD(Release, release)

static HRESULT make(void *methods, const Object *like, Object **out) {
  *out = calloc(1, sizeof(Object));
  if (like) **out = *like;
  (*out)->methods = methods;
  InterlockedIncrement(&objects);
  return S_OK;
}
static HRESULT element(HWND window, int item, const Object *request, Object **out) {
  if (item < 0) return *out = NULL, S_OK;
  make(&element_methods, request, out);
  return (*out)->window = window, (*out)->item = item, S_OK;
}

/* The form shows a window of this class while it plays a browser, and marks it a moment after a screen reader has asked. */
static HWND page_host(HWND window) {
  HWND host = FindWindowExW(window, NULL, L"Chrome_RenderWidgetHostHWND", NULL);
  return IsWindowVisible(host) ? host : NULL;
}
static BOOL is_absent(HWND window, int item) {
  if (item == PAGE) return !page_host(window);
  return ITEMS[item].flags & ABSENT || (ITEMS[item].parent == PAGE && !GetPropW(page_host(window), L"has tree"));
}

static BSTR repeated(int length) {
  BSTR text = SysAllocStringLen(NULL, length);
  for (int at = 0; at < length; at++) text[at] = 'a';
  return lend(text);
}

static RECT area_of(HWND window, int item) {
  RECT area;
  Item *it = &ITEMS[item];
  GetWindowRect(window, &area);
  return (RECT){area.left + it->x, area.top + it->y, area.left + it->x + it->width, area.top + it->y + it->height};
}
static BOOL is_offscreen(int item) { return ITEMS[item].parent == LIST && (ITEMS[item].y >= 90 || ITEMS[item].y <= 10); }

static void put_integer(VARIANT *out, int value) { V_VT(out) = VT_I4, V_I4(out) = value; }
static void put_bool(VARIANT *out, BOOL value) { V_VT(out) = VT_BOOL, V_BOOL(out) = value ? VARIANT_TRUE : VARIANT_FALSE; }
static void put_text(VARIANT *out, const WCHAR *text) { V_VT(out) = VT_BSTR, V_BSTR(out) = lend(SysAllocString(text)); }
static void put_array(VARIANT *out, VARTYPE type, int count, const void *items) {
  V_VT(out) = VT_ARRAY | type, V_ARRAY(out) = lend(SafeArrayCreateVector(type, 0, count));
  memcpy(V_ARRAY(out)->pvData, items, count * V_ARRAY(out)->cbElements);
}

static HRESULT property(Object *self, int id, BOOL without_default, VARIANT *out) {
  Item *it = &ITEMS[self->item];
  RECT area = area_of(self->window, self->item);
  VariantInit(out);
  switch (id) {
  case UIA_RuntimeIdPropertyId: put_array(out, VT_I4, 3, (int[]){42, (INT_PTR)self->window, -self->item}); break;
  case UIA_BoundingRectanglePropertyId: put_array(out, VT_R8, 4, (double[]){area.left, area.top, it->width, it->height}); break;
  case UIA_ControlTypePropertyId: put_integer(out, it->type); break;
  case UIA_NamePropertyId: put_text(out, it->name); break;
  case UIA_FrameworkIdPropertyId: put_text(out, it->flags & WINFORM ? L"WinForm" : L"WPF"); break;
  case UIA_NativeWindowHandlePropertyId: if (it->parent < 0) put_integer(out, (INT_PTR)(self->item == ROOT ? self->window : page_host(self->window))); break;
  case UIA_HasKeyboardFocusPropertyId: put_bool(out, focus == self->item); break;
  case UIA_IsEnabledPropertyId: put_bool(out, !(it->flags & DISABLED)); break;
  case UIA_IsPasswordPropertyId: put_bool(out, it->flags & PASSWORD); break;
  case UIA_IsOffscreenPropertyId: put_bool(out, is_offscreen(self->item)); break;
  case UIA_IsScrollPatternAvailablePropertyId: put_bool(out, it->flags & SCROLL); break;
  case UIA_IsSelectionItemPatternAvailablePropertyId: put_bool(out, it->flags & SELECT); break;
  case UIA_HeadingLevelPropertyId: put_integer(out, HeadingLevel_None + !!(it->flags & HEADING)); break;
  case UIA_ValueIsReadOnlyPropertyId: if (it->flags & VALUE) put_bool(out, FALSE); break;
  case UIA_SelectionItemIsSelectedPropertyId: if (it->flags & SELECT) put_bool(out, it->flags & ON); break;
  case UIA_ExpandCollapseExpandCollapseStatePropertyId: if (it->flags & EXPAND) put_integer(out, it->flags & ON ? ExpandCollapseState_Expanded : ExpandCollapseState_Collapsed); break;
  case UIA_RangeValueValuePropertyId: if (it->flags & RANGE) V_VT(out) = VT_R8, V_R8(out) = it->number; break;
  case UIA_ToggleToggleStatePropertyId:
    if (it->flags & TOGGLE) put_integer(out, it->flags & ON ? ToggleState_On : ToggleState_Off);
    else if (!without_default) put_integer(out, ToggleState_Indeterminate);
    break;
  case UIA_ValueValuePropertyId:
    if (it->flags & PASSWORD) report("password read", self->item, L"", 0);
    if (it->flags & LONG_TEXT) V_VT(out) = VT_BSTR, V_BSTR(out) = repeated(4096);
    else if (it->flags & VALUE) put_text(out, it->text);
  }
  /* The mark for "not supported" is an object. */
  static IUnknownVtbl lacking_methods = {RELEASE};
  if (V_VT(out) == VT_EMPTY) V_VT(out) = VT_UNKNOWN, make(&lacking_methods, NULL, (Object **)&V_UNKNOWN(out));
  return S_OK;
}
static HRESULT cached_property(Object *self, int id, BOOL without_default, VARIANT *out) {
  for (int at = 0; at < self->count; at++)
    if (self->properties[at] == id) return property(self, id, without_default, out);
  return E_INVALIDARG;
}

static BOOL matches(HWND window, int item, Object *condition) {
  BOOL all = !is_absent(window, item);
  for (int at = 0; all && at < condition->test_count; at++) {
    VARIANT has, *wanted = &condition->tests[at].value;
    property(&(Object){.window = window, .item = item}, condition->tests[at].property, TRUE, &has);
    all = V_VT(&has) == V_VT(wanted) && (V_ISARRAY(wanted) ? !memcmp(V_ARRAY(&has)->pvData, V_ARRAY(wanted)->pvData, 12) : VarCmp(&has, wanted, 0, 0) == VARCMP_EQ);
    VariantClear(&has);
  }
  return all;
}
static HRESULT find_first(Object *self, int scope, Object *condition, Object *request, Object **out) {
  for (int item = 0; item < COUNT; item++)
    for (int above = item; above >= 0; above = ITEMS[above].parent)
      if (above == self->item && scope & TreeScope_Descendants && matches(self->window, item, condition)) return element(self->window, item, request, out);
  return *out = NULL, S_OK;
}

static HRESULT length(Object *self, int *out) { return *out = self->item, S_OK; }
static HRESULT element_at(Object *self, int index, Object **out) { return element(self->window, self->items[index], self, out); }
static IUIAutomationElementArrayVtbl array_methods = {RELEASE, METHOD(get_Length, length), METHOD(GetElement, element_at)};
static HRESULT selection(Object *self, Object **out) { return make(&array_methods, &(Object){.window = self->window, .item = 1, .items = {size}}, out); }
static HRESULT cached_children(Object *self, Object **out) {
  Object found = *self;
  if (!(self->scope & TreeScope_Children)) return E_INVALIDARG;
  /* screenpipe/screenpipe 2362: Chromium leaves out of a cache what a walk finds. */
  if (self->item == PAGE) return *out = NULL, S_OK;
  if (self->item == LIST) report("whole list", LIST, L"", 0);
  found.item = 0, found.scope = TreeScope_Element;
  for (int item = 0; item < COUNT; item++)
    if (ITEMS[item].parent == self->item && matches(self->window, item, self)) found.items[found.item++] = item;
  return found.item ? make(&array_methods, &found, out) : (*out = NULL, S_OK);
}

static void check_request(Object *request) {
  if (request->scope & TreeScope_Descendants) report("tree", ROOT, L"", 0);
  for (int at = 0; at < request->count; at++)
    if (request->properties[at] == UIA_ValueValuePropertyId) report("password read", ROOT, L"", 0);
}
static HRESULT updated(Object *self, Object *request, Object **out) {
  if (has_file("failing")) return E_FAIL;
  return check_request(request), element(self->window, self->item, request, out);
}
static HRESULT child_after(HWND window, int parent, int last, Object *request, Object **out) {
  for (int item = last + 1; item < COUNT; item++)
    if (ITEMS[item].parent == parent && !is_absent(window, item)) return element(window, item, request, out);
  return *out = NULL, S_OK;
}
static HRESULT first_child(Object *self, Object *of, Object *request, Object **out) { return child_after(of->window, of->item, -1, request, out); }
static HRESULT next_sibling(Object *self, Object *of, Object *request, Object **out) { return child_after(of->window, ITEMS[of->item].parent, of->item, request, out); }
static HRESULT whole_text(Object *self, int limit, BSTR *out) { return *out = repeated(5000), S_OK; }
static HRESULT document_range(Object *self, Object **out) {
  static IUIAutomationTextRangeVtbl methods = {RELEASE, METHOD(GetText, whole_text)};
  return make(&methods, self, out);
}

static HRESULT did(const char *type, Object *self) { return report(type, self->item, L"", 0), S_OK; }
static HRESULT set_focus(Object *self) { return focus = self->item, did("focus", self); }
static HRESULT toggle(Object *self) { return ITEMS[self->item].flags ^= ON, did("toggle", self); }
static HRESULT invoke(Object *self) {
  did("invoke", self);
  if (self->item == SAVE) ITEMS[SHEET].flags &= ~ABSENT;
  while (has_file("dialog")) Sleep(20);
  return S_OK;
}
static HRESULT choose(Object *self) {
  ITEMS[self->item].flags |= ON;
  if (ITEMS[self->item].parent == SIZE_BOX) size = self->item;
  return did("select", self);
}
static HRESULT open_or_close(Object *self, BOOL is_open) {
  ITEMS[self->item].flags = EXPAND | (is_open ? ON : 0);
  for (int item = 0; item < COUNT; item++)
    if (ITEMS[item].parent == self->item) ITEMS[item].flags = SELECT | (is_open ? 0 : ABSENT);
  return did(is_open ? "expand" : "collapse", self);
}
static HRESULT expand(Object *self) { return open_or_close(self, TRUE); }
static HRESULT collapse(Object *self) { return open_or_close(self, FALSE); }
static HRESULT scroll_into_view(Object *self) {
  int distance = ITEMS[self->item].y - ITEMS[LIST].y;
  for (int item = 0; item < COUNT; item++)
    if (ITEMS[item].parent == LIST) ITEMS[item].y -= distance;
  return did("scroll", self);
}
static HRESULT set_text(Object *self, BSTR text) {
  memcpy(ITEMS[self->item].text, lend(text), 2 * SysStringLen(text) + 2);
  return report("set", self->item, text, 0), S_OK;
}
static HRESULT set_number(Object *self, double number) { return report("set", self->item, L"", ITEMS[self->item].number = number), S_OK; }

static HRESULT pattern(Object *self, int id, REFIID iid, Object **out) {
#define OFFER(name, flag, ...) \
  static IUIAutomation##name##PatternVtbl name = {RELEASE, __VA_ARGS__}; \
  if (id == UIA_##name##PatternId && ITEMS[self->item].flags & flag) return IsEqualIID(iid, &IID_IUIAutomation##name##Pattern) ? make(&name, self, out) : E_NOINTERFACE
  OFFER(Invoke, INVOKE, METHOD(Invoke, invoke));
  OFFER(Toggle, TOGGLE, METHOD(Toggle, toggle));
  OFFER(Text, LONG_TEXT, METHOD(get_DocumentRange, document_range));
  OFFER(Value, VALUE, METHOD(SetValue, set_text));
  OFFER(RangeValue, RANGE, METHOD(SetValue, set_number));
  OFFER(ExpandCollapse, EXPAND, METHOD(Expand, expand), METHOD(Collapse, collapse));
  OFFER(Selection, EXPAND, METHOD(GetCurrentSelection, selection));
  OFFER(SelectionItem, SELECT, METHOD(Select, choose));
  OFFER(ScrollItem, SELECT, METHOD(ScrollIntoView, scroll_into_view));
  return *out = NULL, S_OK;
}
static IUIAutomationElementVtbl element_methods = {
  RELEASE, METHOD(SetFocus, set_focus), METHOD(FindFirstBuildCache, find_first), METHOD(GetCurrentPropertyValueEx, property),
  METHOD(GetCachedPropertyValueEx, cached_property), METHOD(GetCurrentPatternAs, pattern), METHOD(GetCachedChildren, cached_children),
  METHOD(BuildUpdatedCache, updated),
};

static HRESULT from_handle(Object *self, HWND window, Object *request, Object **out) {
  if (has_file("silent")) return UIA_E_TIMEOUT;
  HWND top = GetAncestor(window, GA_ROOT);
  return check_request(request), element(top, window == top ? ROOT : PAGE, request, out);
}
static HRESULT from_point(Object *self, POINT point, Object *request, Object **out) {
  HWND window = GetAncestor(WindowFromPoint(point), GA_ROOT);
  int hit = ROOT;
  for (int item = 0; item < COUNT && hit != SHEET; item++) {
    RECT area = area_of(window, item);
    if (PtInRect(&area, point) && !is_absent(window, item) && !is_offscreen(item)) hit = item;
  }
  return element(window, hit, request, out);
}
static HRESULT parent(Object *self, Object *of, Object *request, Object **out) { return element(of->window, of->item == PAGE ? ROOT : ITEMS[of->item].parent, request, out); }
static HRESULT walker(Object *self, Object **out) {
  static IUIAutomationTreeWalkerVtbl methods = {RELEASE, METHOD(GetParentElementBuildCache, parent), METHOD(GetFirstChildElementBuildCache, first_child), METHOD(GetNextSiblingElementBuildCache, next_sibling)};
  return make(&methods, NULL, out);
}

static IUIAutomationConditionVtbl condition_methods = {RELEASE};
static HRESULT any_control(Object *self, Object **out) { return make(&condition_methods, NULL, out); }
static HRESULT add_tests(Object *self, Object *condition) {
  for (int at = 0; at < condition->test_count; at++) self->tests[self->test_count++] = condition->tests[at];
  return S_OK;
}
static HRESULT both(Object *self, Object *first, Object *second, Object **out) { return make(&condition_methods, first, out), add_tests(*out, second); }
static HRESULT property_is(Object *self, int id, VARIANT value, Object **out) {
  if (V_ISARRAY(&value) || V_VT(&value) == VT_BSTR) lend(value.byref);
  make(&condition_methods, &(Object){.test_count = 1, .tests = {{id}}}, out);
  return VariantCopy(&(*out)->tests[0].value, &value);
}

static HRESULT add_property(Object *self, int id) { return self->properties[self->count++] = id, S_OK; }
static HRESULT put_scope(Object *self, int scope) { return self->scope = scope, S_OK; }
static HRESULT cache_request(Object *self, Object **out) {
  static IUIAutomationCacheRequestVtbl methods = {RELEASE, METHOD(AddProperty, add_property), METHOD(put_TreeScope, put_scope), METHOD(put_TreeFilter, add_tests)};
  return make(&methods, NULL, out);
}
static HRESULT put_time_limit(Object *self, DWORD ms) { return report("time limit", ROOT, L"", ms), S_OK; }
static IUIAutomation2Vtbl automation_methods = {
  RELEASE, METHOD(ElementFromHandleBuildCache, from_handle), METHOD(ElementFromPointBuildCache, from_point),
  METHOD(get_ControlViewWalker, walker), METHOD(get_ControlViewCondition, any_control), METHOD(CreateCacheRequest, cache_request),
  METHOD(CreatePropertyCondition, property_is), METHOD(CreateAndCondition, both),
  METHOD(put_ConnectionTimeout, put_time_limit), METHOD(put_TransactionTimeout, put_time_limit),
};

static HRESULT create(IClassFactory *self, IUnknown *outer, REFIID iid, Object **out) {
  CoRegisterMallocSpy(&spy);
  return IsEqualIID(iid, &IID_IUIAutomation2) ? make(&automation_methods, NULL, out) : E_NOINTERFACE;
}
EXPORT HRESULT DllGetClassObject(REFCLSID class, REFIID iid, void **out) {
  static IClassFactoryVtbl methods = {METHOD(QueryInterface, same_object), METHOD(AddRef, pass), METHOD(Release, pass), METHOD(CreateInstance, create)};
  static IClassFactory factory = {&methods};
  if (!getenv("FAKE_AUTOMATION_LOG") || !IsEqualCLSID(class, &CLSID_CUIAutomation8)) return CLASS_E_CLASSNOTAVAILABLE;
  return *out = &factory, S_OK;
}
