// All that a client sees of the server. Of the core it takes types, and constants from modules that import nothing large.
export { FORMATS, FORMAT_INFO, INPUT_FORMATS, extensionOf, holdsRecords, type FormatName } from '../corpus/formats';
export { PROJECT_FILE } from '../corpus/project-files';
export { OUTSIDE, type Task } from '../corpus/task';
export { counted } from '../corpus/wording';
export { pathsOf } from '../exchange/parts';
export type * from '../workspace';
export * from './commands';
export type * from './exchange';
export * from './requests';
export * from './settings';
export * from './text';
