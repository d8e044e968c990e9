// Bundled imports of node:process read its title, and libuv aborts on that in a console without one.
// A plain property also leaves the title of the user's terminal alone.

Reflect.deleteProperty(process, 'title');
process.title = 'da-mcp';

export {};
