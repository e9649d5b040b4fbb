// The faults: each kill comes with its share of the messages, and is aimed at them.
import { setTimeout as sleep } from 'node:timers/promises';

const HUB_SHARE = 0.2;
const MAX_STARTING_SERVERS = 4;
const MAX_BACKLOG = 150;
const KILLS_WHILE_FULL = 8;
const MIN_DROPS = 3;

/** A silent client times out only when it is left alone. */
export const busyChats = (world) => world.chats.filter(({ server }) => !server.client.givesUpMs);

/** In runs, so that queues form. */
export function send(world, count, chats = busyChats(world)) {
  let chat;
  for (let sent = 0; sent < count; sent++) {
    if (!chat || world.random.chance(0.6)) chat = world.random.pick(chats);
    chat.sender.sendOne();
  }
}

export async function storm(world, { messages, kills, fullDisks, longestFullMs, onProgress }) {
  const { disk, counts } = world;
  const random = world.random.fork();
  const done = () => (counts['hub kills'] ?? 0) + (counts['server kills'] ?? 0);
  let [asked, fills, freeAt] = [0, 0, 0];
  while (done() < kills) {
    if (!disk.full && disk.canFill && fills < fullDisks && done() >= ((fills + 0.5) * kills) / fullDisks) {
      world.count('full disks');
      [fills, freeAt] = [fills + 1, done() + KILLS_WHILE_FULL];
      disk.fill();
    } else if (disk.full && done() >= freeAt) {
      if (fills === 1) await sleep(longestFullMs);
      disk.free();
    } else if (disk.full) disk.fill();

    // What a full disk refused is made up for, so that `messages` are acknowledged in the end.
    const due = Math.ceil(((done() + 1) * messages) / kills) + (counts['refused with 507'] ?? 0) - asked;
    const share = Math.max(0, disk.full ? Math.min(due, 10) : due);
    const hitsHub = random.chance(HUB_SHARE) || (disk.full && done() === freeAt - KILLS_WHILE_FULL / 2);
    if (!disk.full && !(await world.drain(MAX_BACKLOG))) return;
    if (hitsHub && !disk.full && random.chance(0.1)) {
      asked += await killHubInCompaction(world);
      continue;
    }
    asked += share;
    send(world, share);
    for (let left = 1 + random.below(3); left > 0; left--)
      await world.next(disk.full ? 'sends retried' : hitsHub ? 'read' : 'acknowledged', 1000);
    await sleep(random.below(4));
    if (hitsHub) await killHub(world, random);
    else await killServer(world, random);
    onProgress(done());
  }
  if (disk.full) disk.free();
  await world.drain();
  send(world, messages - counts.acknowledged);
}

/** Kills leave few calls open for long, so the silent clients are left alone until some have gone on past a drop. */
export async function dropInSilence(world) {
  const drops = () => world.counts['messages dropped in silence, then a new report'] ?? 0;
  const silent = world.servers.filter(({ client }) => client.givesUpMs);
  for (let tries = 0; drops() < MIN_DROPS && tries < 10; tries++) {
    await Promise.all(silent.map(async (server) => (await server.ready) && server.kill()));
    await sleep(silent[0].client.givesUpMs + 4000);
  }
}

function countKill(world, name, chats) {
  world.count(name);
  if (chats.some((chat) => chat.hasMessageInFlight)) world.count(`${name} with a message in flight`);
  if (world.disk.full) world.count(`${name} on a full disk`);
}

async function killHub(world, random) {
  const { hub } = world;
  countKill(world, 'hub kills', world.chats);
  await hub.kill();
  // A hub that starts folds the journal into a state file.
  if (!world.disk.full && random.chance(0.2)) {
    const interrupted = await hub.killInCompaction(hub.start());
    countKill(world, 'hub kills', []);
    if (interrupted) world.count('hub kills in the compaction at start');
  }
  await hub.start();
}

/** Sends long texts until the journal is due for a compaction, and gives their number. */
async function killHubInCompaction(world) {
  const { hub } = world;
  let [sent, isOver] = [0, false];
  world.bulky = true;
  const flood = (async () => {
    for (; !isOver && sent < 100; sent += 2) {
      send(world, 2);
      await world.next('read', 1000);
    }
  })();
  const interrupted = await hub.killInCompaction(flood);
  [isOver, world.bulky] = [true, false];
  countKill(world, 'hub kills', world.chats);
  if (interrupted) world.count('hub kills in a compaction while serving');
  await Promise.all([flood, hub.start()]);
  return sent;
}

export async function killServer(world, random, servers = world.servers) {
  const running = servers.filter(({ isUp }) => isUp);
  const busy = running.filter(({ chats }) => world.backlog(chats) > 0);
  const server = random.pick(busy.length > 0 && random.chance(0.9) ? busy : running);
  countKill(world, 'server kills', server.chats);
  server.kill().catch(world.fail);
  const starting = servers.filter(({ isUp }) => !isUp);
  if (starting.length >= Math.min(MAX_STARTING_SERVERS, servers.length))
    await Promise.race(starting.map(({ ready }) => ready));
}
