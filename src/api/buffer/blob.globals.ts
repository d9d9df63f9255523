export { Blob } from './blob.ts';
export { File } from './file.ts';
