import { readFileSync } from 'node:fs';
import createCore from 'tesseract.js-core/tesseract-core-simd-lstm.js';
import { ENGLISH } from '../languages/catalogue.ts';
import { type Language, parseHocr, type Recogniser, TESSERACT_VARIABLES } from './recogniser.ts';

const LSTM_ONLY = 1;
/** English and the packs of one screen. A pack takes up to 20 MB, and loading it again takes tens of milliseconds. */
const MAX_LOADED_PACKS = 4;
const MAX_ERRORS = 5;

type Api = InstanceType<Awaited<ReturnType<typeof createCore>>['TessBaseAPI']>;

/** Tesseract compiled to WebAssembly. One instance serves all languages. */
export async function createWasmRecogniser(module: WebAssembly.Module): Promise<Recogniser> {
  let memory: WebAssembly.Memory | undefined;
  const errors: string[] = [];
  const instantiated = Promise.withResolvers<never>();
  const starting = createCore({
    print: () => undefined,
    printErr: (text) => errors.length < MAX_ERRORS && errors.push(text),
    instantiateWasm(imports, done) {
      try {
        const instance = new WebAssembly.Instance(module, imports);
        memory = Object.values(instance.exports).find((exported) => exported instanceof WebAssembly.Memory);
        done(instance);
      } catch (error) {
        // The core would swallow the cause, such as a limit on address space.
        instantiated.reject(error);
      }
    },
  });
  const core = await Promise.race([instantiated.promise, starting]);

  /** From the least recently used to the most. */
  const loaded = new Map<string, Api>();
  function load({ name, source }: Language): Api {
    const [oldest] = [...loaded.keys()].filter((key) => key !== ENGLISH);
    if (loaded.size >= MAX_LOADED_PACKS) {
      core.destroy(loaded.get(oldest));
      loaded.delete(oldest);
    }
    errors.length = 0;
    core.FS.writeFile(`/${name}.traineddata`, typeof source === 'string' ? readFileSync(source) : source);
    const api = new core.TessBaseAPI();
    if (api.Init('/', name, LSTM_ONLY) !== 0) throw new Error(errors.join(' '));
    core.FS.unlink(`/${name}.traineddata`);
    for (const [variable, value] of Object.entries(TESSERACT_VARIABLES)) api.SetVariable(variable, value);
    return api;
  }

  return {
    id: 'wasm',
    read(images, language) {
      const key = typeof language.source === 'string' ? language.source : language.name;
      const api = loaded.get(key) ?? load(language);
      loaded.delete(key);
      loaded.set(key, api);
      return images.map(({ data, width, height }) => {
        const address = core._malloc(data.length);
        new Uint8Array((memory as WebAssembly.Memory).buffer).set(data, address);
        api.SetImage(address, width, height, 1, width);
        core._free(address);
        api.Recognize(null);
        return parseHocr(api.GetHOCRText(0))[0] ?? [];
      });
    },
  };
}
