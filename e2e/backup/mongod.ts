import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { MongoClient } from 'mongodb';
import { killAndWait } from '../support/home.ts';

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((done) => probe.close(done));
  return port;
}

/** A real server on a free loopback port, with a scratch folder. Call `dispose` after. */
export class Mongod {
  port;
  child;
  #folder = mkdtempSync(join(tmpdir(), 'pchat-mongod-'));
  #program;
  #databases = 0;

  constructor(program = 'mongod') {
    this.#program = program;
  }

  /** Also after `kill`, on the same port and data. */
  async start() {
    this.port ??= await freePort();
    const place = ['--dbpath', this.#folder, '--bind_ip', '127.0.0.1', '--port', `${this.port}`];
    const small = ['--nounixsocket', '--wiredTigerCacheSizeGB', '0.25'];
    const failPoints = ['--setParameter', 'enableTestCommands=1'];
    this.child = spawn(this.#program, [...place, ...small, ...failPoints], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    await new Promise((resolve, reject) => {
      this.child.on('error', reject).on('exit', (code) => reject(new Error(`mongod exited with ${code}`)));
      createInterface({ input: this.child.stdout }).on('line', (line) => {
        if (line.includes('Waiting for connections')) resolve(undefined);
      });
    });
    return this;
  }

  /** Of a database that nothing has used yet. */
  newUri() {
    return `mongodb://127.0.0.1:${this.port}/test${++this.#databases}`;
  }

  kill() {
    return killAndWait(this.child);
  }

  async dispose() {
    if (this.child?.pid) await this.kill();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

export async function inDatabase(uri, work) {
  const client = new MongoClient(uri);
  try {
    return await work(client.db());
  } finally {
    await client.close();
  }
}

/** Every document of the mirror, as one text. */
export function dump(uri) {
  return inDatabase(uri, async (database) => {
    const collections = await database.collections();
    const all = await Promise.all(collections.map((collection) => collection.find().toArray()));
    return JSON.stringify(all.flat().map((doc) => ({ ...doc, data: doc.data?.toString() })));
  });
}
