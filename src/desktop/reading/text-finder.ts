export { TextReader as TextFinder } from '../text-reader.ts';
