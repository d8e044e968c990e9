// Answers as the server in tauri-plugin-webdriver does, for a real Chromium page: it ignores capabilities, its sessions
// leave the app running, and its input is events made by script, which move no focus and type nothing.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const ELEMENT_KEY = 'element-6066-11e4-a52e-4f735466cecf';

function dispatch(actions) {
  let [clientX, clientY] = [0, 0];
  for (const { type, x, y, button, value } of actions) {
    if (type === 'pointerMove') [clientX, clientY] = [x, y];
    const name = type.toLowerCase().replace('pointer', 'mouse');
    if (type.startsWith('key'))
      document.activeElement.dispatchEvent(new KeyboardEvent(name, { key: value, bubbles: true }));
    else
      document
        .elementFromPoint(clientX, clientY)
        .dispatchEvent(new MouseEvent(name, { clientX, clientY, button, bubbles: true }));
  }
}

export class FakeEmbeddedDriver {
  sessions = new Map();
  /** Each as `METHOD /path`, without the session, and its body. */
  requests = [];
  mostAtOnce = 0;
  /** Runs after a request has been carried out and before it is answered. */
  beforeReply = async () => undefined;
  #running = 0;
  #elements = [];
  #server = createServer((request, response) => this.#serve(request, response));

  /** `windows` maps labels to pages. */
  static async start(windows) {
    const driver = Object.assign(new FakeEmbeddedDriver(), { windows });
    await once(driver.#server.listen(0, '127.0.0.1'), 'listening');
    driver.port = driver.#server.address().port;
    return driver;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  count(pattern) {
    return this.requests.filter(({ command, body }) => pattern.test(`${command} ${JSON.stringify(body)}`)).length;
  }

  async #serve(request, response) {
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#running);
    const [, id, path] = /^(?:\/session\/([^/]+))?(.*)$/.exec(request.url);
    const [command, body] = [`${request.method} ${path}`, JSON.parse((await text(request)) || '{}')];
    this.requests.push({ command, body });
    const [status, value] = await this.#run(id, command, body).then(
      (result) => [200, result ?? null],
      ({ message }) => [404, { error: message, message: '', stacktrace: '' }],
    );
    await this.beforeReply(command, body);
    this.#running--;
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ value }));
  }

  async #run(id, command, body) {
    const labels = Object.keys(this.windows);
    if (command === 'POST /session') {
      const sessionId = randomUUID();
      this.sessions.set(sessionId, labels[0]);
      return { sessionId, capabilities: { browserName: 'webview' } };
    }
    if (!this.sessions.has(id)) throw new Error('invalid session id');
    if (command === 'DELETE ') return void this.sessions.delete(id);
    if (command === 'GET /window/handles') return labels;
    if (command === 'POST /window') return void this.sessions.set(id, body.handle);
    const page = this.windows[this.sessions.get(id)];
    if (!page) throw new Error('no such window');
    if (command === 'GET /window') return this.sessions.get(id);
    if (command === 'GET /screenshot') return (await page.screenshot({ caret: 'initial' })).toString('base64');
    if (command === 'POST /actions') return page.evaluate(dispatch, body.actions[0].actions);
    if (command === 'POST /execute/sync')
      return page.evaluate(`(function() { ${body.script} }).apply(null, ${JSON.stringify(body.args)})`);
    if (command === 'POST /elements')
      return (await page.$$(body.value)).map((element) => ({
        [ELEMENT_KEY]: String(this.#elements.push(element) - 1),
      }));
    const clicked = /^POST \/element\/(\d+)\/click$/.exec(command);
    if (!clicked) throw new Error('unknown command');
    return this.#elements[clicked[1]].evaluate((element) => void [element.click(), element.focus()]);
  }
}
