// The AppKit witness. See test/desktops/witness.ts.
#import <AppKit/AppKit.h>

static const NSRect PAD = {{20, 20}, {300, 150}};
static FILE *logFile;

static void report(NSString *type, NSDictionary *details) {
  NSMutableDictionary *line = [NSMutableDictionary dictionaryWithDictionary:details];
  [line setObject:type forKey:@"type"];
  NSData *json = [NSJSONSerialization dataWithJSONObject:line options:0 error:NULL];
  fprintf(logFile, "%.*s\n", (int)json.length, (const char *)json.bytes);
  fflush(logFile);
}

static NSArray *modifiersOf(NSEvent *event) {
  NSMutableArray *held = [NSMutableArray array];
  if (event.modifierFlags & NSEventModifierFlagOption) [held addObject:@"alt"];
  if (event.modifierFlags & NSEventModifierFlagControl) [held addObject:@"ctrl"];
  if (event.modifierFlags & NSEventModifierFlagShift) [held addObject:@"shift"];
  return held;
}

static NSString *keyOf(NSEvent *event) {
  NSString *characters = event.charactersIgnoringModifiers;
  switch (characters.length > 0 ? [characters characterAtIndex:0] : 0) {
  case '\r': return @"Enter";
  case NSLeftArrowFunctionKey: return @"ArrowLeft";
  case NSPageDownFunctionKey: return @"PageDown";
  case NSF2FunctionKey: return @"F2";
  default: return characters ?: @"";
  }
}

static int notchesOf(CGFloat lines) { return (lines < 0) - (lines > 0); }

@interface Content : NSView {
@public
  NSTextView *field;
  NSTextField *status;
  int presses;
}
@end

@implementation Content
- (BOOL)isFlipped { return YES; }

- (void)drawRect:(NSRect)dirty {
  [[NSColor colorWithSRGBRed:200 / 255.0 green:30 / 255.0 blue:90 / 255.0 alpha:1] setFill];
  NSRectFill(PAD);
}

- (void)reportPointer:(NSString *)type event:(NSEvent *)event {
  NSPoint at = [self convertPoint:event.locationInWindow fromView:nil];
  if (!NSPointInRect(at, PAD)) return;
  NSString *button = [@[ @"left", @"right", @"middle", @"back", @"forward" ] objectAtIndex:event.buttonNumber];
  report(type, @{@"button" : button, @"x" : @(at.x - PAD.origin.x), @"y" : @(at.y - PAD.origin.y), @"modifiers" : modifiersOf(event)});
}

/** Says whether AppKit should get the event too. */
- (BOOL)witness:(NSEvent *)event {
  switch (event.type) {
  case NSEventTypeLeftMouseDown: case NSEventTypeRightMouseDown: case NSEventTypeOtherMouseDown:
    [self reportPointer:@"down" event:event];
    if (event.clickCount == 2) [self reportPointer:@"double" event:event];
    return YES;
  case NSEventTypeLeftMouseUp: case NSEventTypeRightMouseUp: case NSEventTypeOtherMouseUp:
    [self reportPointer:@"up" event:event];
    return YES;
  case NSEventTypeMouseMoved: case NSEventTypeLeftMouseDragged:
    [self reportPointer:@"move" event:event];
    return YES;
  case NSEventTypeScrollWheel:
    report(@"scroll", @{@"dx" : @(notchesOf(event.deltaX)), @"dy" : @(notchesOf(event.deltaY))});
    return NO;
  case NSEventTypeKeyDown:
    report(@"key", @{@"key" : keyOf(event), @"modifiers" : modifiersOf(event)});
    // The contract selects all with Ctrl+A on every system.
    if (![keyOf(event) isEqual:@"a"] || !(event.modifierFlags & NSEventModifierFlagControl)) return YES;
    [field selectAll:nil];
    return NO;
  default: return YES;
  }
}

- (void)reportText:(NSNotification *)notification { report(@"text", @{@"text" : field.string}); }
- (void)toggle:(NSButton *)box { report(@"toggled", @{@"checked" : [NSNumber numberWithBool:box.state != 0]}); }

- (void)press:(NSButton *)button {
  status.stringValue = [NSString stringWithFormat:@"Pressed %d times", ++presses];
  report(@"pressed", @{});
}

- (void)add:(NSView *)view top:(CGFloat)top width:(CGFloat)width height:(CGFloat)height {
  view.frame = NSMakeRect(20, top, width, height);
  [self addSubview:view];
}
@end

/** Command shortcuts work only through a menu. */
static NSMenu *menuBar(void) {
  NSMenu *bar = [NSMenu new], *edit = [[NSMenu alloc] initWithTitle:@"Edit"];
  [edit addItemWithTitle:@"Copy" action:@selector(copy:) keyEquivalent:@"c"];
  [edit addItemWithTitle:@"Paste" action:@selector(paste:) keyEquivalent:@"v"];
  [edit addItemWithTitle:@"Select All" action:@selector(selectAll:) keyEquivalent:@"a"];
  [bar setSubmenu:edit forItem:[bar addItemWithTitle:@"Edit" action:NULL keyEquivalent:@""]];
  return bar;
}

int main(int count, char **arguments) {
  logFile = fopen(arguments[count - 1], "a");
  [NSApplication.sharedApplication setActivationPolicy:NSApplicationActivationPolicyRegular];
  NSApplication.sharedApplication.mainMenu = menuBar();
  // Two spaces would become a full stop.
  [NSUserDefaults.standardUserDefaults setVolatileDomain:@{@"NSAutomaticPeriodSubstitutionEnabled" : @NO} forName:NSArgumentDomain];
  NSUInteger style = NSWindowStyleMaskTitled | NSWindowStyleMaskClosable | NSWindowStyleMaskMiniaturizable | NSWindowStyleMaskResizable;
  NSWindow *window = [[NSWindow alloc] initWithContentRect:NSMakeRect(40, 160, 500, 400) styleMask:style backing:NSBackingStoreBuffered defer:NO];
  window.title = @"Witness";
  window.acceptsMouseMovedEvents = YES;
  Content *content = [Content new];
  window.contentView = content;

  NSTextView *field = content->field = [NSTextView new];
  field.enabledTextCheckingTypes = 0;
  field.richText = NO;
  field.smartInsertDeleteEnabled = NO;
  field.accessibilityLabel = @"Notes";
  NSScrollView *scroller = [NSScrollView new];
  [content add:scroller top:180 width:460 height:90];
  field.frame = scroller.bounds;
  scroller.documentView = field;
  [NSNotificationCenter.defaultCenter addObserver:content selector:@selector(reportText:) name:NSTextStorageDidProcessEditingNotification object:field.textStorage];

  NSSecureTextField *password = [NSSecureTextField new];
  password.stringValue = @"hunter2";
  password.accessibilityLabel = @"PIN";
  [content add:password top:284 width:120 height:22];
  [password setFrameOrigin:NSMakePoint(340, 284)];
  [content add:[NSButton buttonWithTitle:@"Press here" target:content action:@selector(press:)] top:280 width:110 height:30];
  [content add:[NSButton checkboxWithTitle:@"Remember me" target:content action:@selector(toggle:)] top:320 width:200 height:24];
  content->status = [NSTextField labelWithString:@"Nothing yet"];
  [content add:content->status top:355 width:200 height:24];

  [NSEvent addLocalMonitorForEventsMatchingMask:NSEventMaskAny handler:^NSEvent *(NSEvent *event) { return [content witness:event] ? event : nil; }];
  [window makeKeyAndOrderFront:nil];
  [window makeFirstResponder:field];
  report(@"ready", @{});
  [NSApp run];
}
