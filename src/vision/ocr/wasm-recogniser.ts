import { readFileSync } from 'node:fs';
import createCore from 'tesseract.js-core/tesseract-core-simd-lstm.js';
import { type Language, parseHocr, type Recogniser, TESSERACT_VARIABLES } from './recogniser.ts';

const LSTM_ONLY = 1;

export async function createWasmRecogniser(
  module: WebAssembly.Module,
  english: Uint8Array,
  languages: readonly Language[],
): Promise<Recogniser> {
  let memory: WebAssembly.Memory | undefined;
  const complaints: string[] = [];
  const core = await createCore({
    print: () => undefined,
    printErr: (text) => complaints.push(text) > 5 && complaints.pop(),
    instantiateWasm(imports, done) {
      const instance = new WebAssembly.Instance(module, imports);
      memory = Object.values(instance.exports).find((exported) => exported instanceof WebAssembly.Memory);
      done(instance);
    },
  });

  for (const { name, file } of languages)
    core.FS.writeFile(`/${name}.traineddata`, file ? readFileSync(file) : english);
  const api = new core.TessBaseAPI();
  const failed = api.Init('/', languages.map(({ name }) => name).join('+'), LSTM_ONLY) !== 0;
  // With several languages, one that does not load is only complained of.
  const complaint = complaints.find((text) => text.startsWith('Failed loading language'));
  if (failed || complaint) throw new Error(complaint ?? complaints.join(' '));
  for (const { name } of languages) core.FS.unlink(`/${name}.traineddata`);
  for (const [name, value] of Object.entries(TESSERACT_VARIABLES)) api.SetVariable(name, value);

  return (images) =>
    images.map(({ data, width, height }) => {
      const address = core._malloc(data.length);
      new Uint8Array((memory as WebAssembly.Memory).buffer).set(data, address);
      api.SetImage(address, width, height, 1, width);
      core._free(address);
      api.Recognize(null);
      return parseHocr(api.GetHOCRText(0))[0] ?? [];
    });
}
