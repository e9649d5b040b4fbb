// One hub and two servers live through a long run, and are compared early and late.

import { once } from 'node:events';
import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_REMEMBERED_IDS } from '../../hub/sessions/messages.ts';
import { folderDisk } from '../../hub/store/disk.ts';
import { Store } from '../../hub/store/store.ts';
import { busyChats, killServer, send } from './storm.ts';

const BATCH = 50;
/** Idle connections are kept for a minute. After that, each descriptor that is still open is meant to be. */
const IDLE_MS = 65_000;
const MIB = 2 ** 20;
/** What bounded caches and compiled code may still add after the warm-up. */
const ALLOWED_HEAP_BYTES = 1.5 * MIB;
const SHORT_JOURNAL_BYTES = 0.4 * MIB;

/** The ids of replies are remembered up to a bound. Until it is reached, they would pass for a leak. */
export async function fillReplyIds({ home }) {
  const disk = folderDisk(join(home.folder, 'data'));
  const store = await Store.open({ disk, onDamage: console.error, onCompactionError: console.error });
  const ids = store.uncheckedTable('replyIds');
  for (let id = 0; id < MAX_REMEMBERED_IDS; id++) ids.set(`ct_00000000 chat00-${id}`, Date.now());
  await store.close();
}

/** Gives a line of figures for each process, and the leaks among them. */
export async function lookForLeaks(world, { warmUp, messages }) {
  const survivors = world.servers.filter(({ chats }) => chats.length > 2).slice(0, 2);
  const processes = { hub: world.hub, 'server 1': survivors[0], 'server 2': survivors[1] };
  await work(world, survivors, warmUp);
  const early = await measure(world, processes);
  await work(world, survivors, messages);
  const late = await measure(world, processes);

  const [figures, leaks] = [[], []];
  for (const name of Object.keys(processes)) {
    const [from, to] = [early[name], late[name]];
    const span = (field) => `${(from[field] / MIB).toFixed(2)} to ${(to[field] / MIB).toFixed(2)} MiB`;
    const files = `${from.files} to ${to.files} descriptors`;
    figures.push(`${name}: ${files}, live heap ${span('heap')}, resident ${span('rss')}`);
    if (to.files > from.files) leaks.push(`${name} leaks descriptors: ${files}`);
    if (to.heap - from.heap > ALLOWED_HEAP_BYTES) leaks.push(`${name} leaks memory: ${span('heap')}`);
  }
  return { figures, leaks };
}

/** The survivors get most of the messages, while a peer of theirs dies with each batch. */
async function work(world, survivors, messages) {
  const peers = world.servers.filter((server) => !survivors.includes(server));
  const favoured = survivors.flatMap(({ chats }) => chats);
  for (let sent = 0; sent < messages; sent += BATCH) {
    send(world, BATCH * 0.8, favoured);
    send(world, BATCH * 0.2, busyChats(world));
    await world.next('acknowledged', 1000);
    await killServer(world, world.random, peers);
    await world.drain(BATCH);
  }
  await world.drain();
  // History stays in memory until a compaction, so both samples are taken soon after one.
  while (journalBytes(world) > SHORT_JOURNAL_BYTES) {
    send(world, BATCH, favoured);
    if (!(await world.drain())) return;
  }
}

function journalBytes({ home }) {
  const data = join(home.folder, 'data');
  const journals = readdirSync(data).filter((name) => name.startsWith('journal-'));
  const sizeOf = (name) => statSync(join(data, name), { throwIfNoEntry: false })?.size ?? 0;
  return journals.reduce((sum, name) => sum + sizeOf(name), 0);
}

async function measure(world, processes) {
  await world.rest();
  await Promise.all(world.servers.map(({ ready }) => ready));
  await sleep(IDLE_MS);
  const samples = {};
  for (const [name, { child }] of Object.entries(processes)) {
    const answered = once(child, 'memory');
    child.kill('SIGUSR2');
    const [{ heapUsed, external, rss }] = await answered;
    samples[name] = { heap: heapUsed + external, rss, files: descriptors(child.pid) };
  }
  world.resume();
  return samples;
}

/** The journal is opened by the first write after a compaction, so one open journal counts as none. */
function descriptors(pid) {
  const folder = `/proc/${pid}/fd`;
  const targets = readdirSync(folder).map((number) => readlinkSync(`${folder}/${number}`));
  return targets.length - Number(targets.some((target) => /journal-\d+\.jsonl$/.test(target)));
}
