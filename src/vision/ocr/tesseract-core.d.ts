// The parts of tesseract.js's untyped WebAssembly core that the recogniser uses.
declare module 'tesseract.js-core/tesseract-core-simd-lstm.js' {
  interface TessBaseApi {
    Init(dataPath: string, languages: string, engineMode: number): number;
    SetVariable(name: string, value: string): boolean;
    SetImage(pixels: number, width: number, height: number, bytesPerPixel: number, bytesPerRow: number): void;
    Recognize(monitor: null): number;
    GetHOCRText(page: number): string;
  }

  interface Core {
    FS: { writeFile(path: string, data: Uint8Array): void; unlink(path: string): void };
    TessBaseAPI: new () => TessBaseApi;
    destroy(api: TessBaseApi | undefined): void;
    _malloc(bytes: number): number;
    _free(address: number): void;
  }

  export default function createCore(options: {
    print(text: string): void;
    printErr(text: string): void;
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Core>;
}
