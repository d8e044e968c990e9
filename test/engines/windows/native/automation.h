/* UI Automation's client interfaces. MinGW 10 has only their constants, so there Wine's header takes the place of
   MinGW's (see compiler.ts). Wine 8's lacks the patterns below, which are as MinGW 12 has them, up to the last
   method in use. Where the header has them, its own are used. */
#include <windows.h>
#include <oleacc.h>
#include <uiautomation.h>

#ifndef HeadingLevel_None
#define HeadingLevel_None 80050
#endif

#ifndef __IUIAutomationInvokePattern_INTERFACE_DEFINED__
#define PATTERN(name, methods, ...) \
  DEFINE_GUID(IID_IUIAutomation##name##Pattern, __VA_ARGS__); \
  typedef struct { HRESULT (*QueryInterface)(void *, REFIID, void **); ULONG (*AddRef)(void *); ULONG (*Release)(void *); methods; } IUIAutomation##name##PatternVtbl
PATTERN(Invoke, HRESULT (*Invoke)(void *), 0xfb377fbe, 0x8ea6, 0x46d5, 0x9c, 0x73, 0x64, 0x99, 0x64, 0x2d, 0x30, 0x59);
PATTERN(Toggle, HRESULT (*Toggle)(void *), 0x94cf8058, 0x9b8d, 0x4ab9, 0x8b, 0xfd, 0x4c, 0xd0, 0xa3, 0x3c, 0x8c, 0x70);
PATTERN(ExpandCollapse, HRESULT (*Expand)(void *); HRESULT (*Collapse)(void *), 0x619be086, 0x1f4e, 0x4ee4, 0xba, 0xfa, 0x21, 0x01, 0x28, 0x73, 0x87, 0x30);
PATTERN(Selection, HRESULT (*GetCurrentSelection)(void *, IUIAutomationElementArray **), 0x5ed5202e, 0xb2ac, 0x47a6, 0xb6, 0x38, 0x4b, 0x0b, 0xf1, 0x40, 0xd7, 0x8e);
PATTERN(SelectionItem, HRESULT (*Select)(void *), 0xa8efa66a, 0x0fda, 0x421a, 0x91, 0x94, 0x38, 0x02, 0x1f, 0x35, 0x78, 0xea);
PATTERN(ScrollItem, HRESULT (*ScrollIntoView)(void *), 0xb488300f, 0xd015, 0x4f19, 0x9c, 0x29, 0xbb, 0x59, 0x5e, 0x36, 0x45, 0xef);
PATTERN(RangeValue, HRESULT (*SetValue)(void *, double), 0x59213f4f, 0x7346, 0x49e5, 0xb1, 0x20, 0x80, 0x55, 0x59, 0x87, 0xa1, 0x48);
PATTERN(Text, void *earlier[4]; HRESULT (*get_DocumentRange)(void *, IUIAutomationTextRange **), 0x32eba289, 0x3583, 0x42c9, 0x9c, 0x59, 0x3b, 0x6d, 0x9a, 0x1e, 0x9b, 0x6a);
typedef struct { void *QueryInterface, *AddRef; ULONG (*Release)(void *); void *earlier[9]; HRESULT (*GetText)(void *, int, BSTR *); } IUIAutomationTextRangeVtbl;
enum ToggleState { ToggleState_Off, ToggleState_On, ToggleState_Indeterminate };
enum ExpandCollapseState { ExpandCollapseState_Collapsed, ExpandCollapseState_Expanded, ExpandCollapseState_PartiallyExpanded };
#endif
