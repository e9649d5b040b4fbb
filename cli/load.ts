// Runs cli.cjs from V8's compiled code for it, which the hub keeps beside it. Compiling is half of a hub's start.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Module } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { keepHeapSmall } from '../host/heap.ts';
import { writeFileAtomically } from '../host/write-file.ts';

/** By then the hub has run all that a start needs. */
const SAVE_AFTER_MS = 1000;
const DIGEST_BYTES = 20;

const file = join(__dirname, 'cli.cjs');
const cacheFile = join(__dirname, 'cli.cache');

/** V8 checks its own version, but only the length of the source, and nothing of the code. */
const digestOf = (source: Buffer, code: Buffer): Buffer =>
  createHash('sha1').update(source).update(code).digest();

function readCache(source: Buffer): Buffer | undefined {
  try {
    const stored = readFileSync(cacheFile);
    const code = stored.subarray(DIGEST_BYTES);
    return digestOf(source, code).equals(stored.subarray(0, DIGEST_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function saveCache(source: Buffer, script: Script): void {
  const code = script.createCachedData();
  // An install that is not ours to write to only starts more slowly.
  writeFileAtomically(cacheFile, Buffer.concat([digestOf(source, code), code]), { mode: 0o644 }).catch(
    () => {},
  );
}

function compile(): Script {
  const source = readFileSync(file);
  const script = new Script(Module.wrap(source.toString()), {
    filename: file,
    cachedData: readCache(source),
  });
  // A new file would break the signature of the tray app.
  if (process.argv[2] === 'serve' && script.cachedDataRejected !== false && !process.versions.electron)
    setTimeout(saveCache, SAVE_AFTER_MS, source, script).unref();
  return script;
}

// Node's own compiled code is refused once a V8 flag has changed, so its larger modules come first.
for (const name of ['child_process', 'cluster', 'dns', 'http', 'readline', 'tty', 'zlib'])
  require(`node:${name}`);
keepHeapSmall();
// The other chunks require it by name.
const cli = new Module(file);
require.cache[file] = Object.assign(cli, { loaded: true });
compile().runInThisContext()(cli.exports, require, cli, file, __dirname);
require(join(__dirname, 'main.cjs'));
