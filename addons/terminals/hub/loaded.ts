// All that the routes load on first use.
export { exec } from './exec.ts';
export { send, type } from './input.ts';
export { watch } from './live.ts';
export { read } from './read.ts';
export { manageTerminals } from './terminals.ts';
