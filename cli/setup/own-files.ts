// Which files in the home are ours. PCHAT_HOME can name a folder that has the person's own data/ or secrets/, so
// no folder is ours for its name alone.
import { existsSync } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';

/** The entries of a folder that are ours, by a pattern for the whole name: `true` for all that is in one. */
interface Layout {
  [name: string]: Layout | true;
}

const TOKEN = 'ct_[0-9a-f]{8}';
const TIME = '[\\d-]{10}T[\\d.-]{12}Z';
const TEMPORARY = /^\.(.+)\.[0-9a-f]{8}\.tmp$/;

const ATTACHMENTS: Layout = { '[0-9a-f]{24}\\.\\w+': true };
const LOCK: Layout = { '\\d+|draft-[0-9a-f]{12}|reserve': true };
const RECORDS: Layout = {
  '.+-[0-9a-f]{8}': { [`receipt\\.json|${TIME}\\.bak`]: true },
  'ledger\\.json': true,
};
const CHROMIUM =
  '(Code |GPU|Dawn\\w*|GrShader|Shader)?Cache|blob_storage|(Local|Session|Web|Shared) ?Storage(-\\w+)?|Shared Dictionary|Network( Persistent State)?|(Cookies|Trust Tokens|DIPS)(-\\w+)?|Preferences|Local State|Singleton\\w+|lockfile|Crashpad|Dictionaries|TransportSecurity|IndexedDB';

/** What a restore can unpack, or set aside. */
const STORED: Layout = {
  data: {
    '(state|state\\.spare|acknowledged)\\.json|journal-\\d+\\.jsonl': true,
    history: { [`((run-|retired-)?${TOKEN}|trigger-tr_[0-9a-f]{12})\\.jsonl`]: true },
    damaged: { '[0-9a-f]{8}-.+': true },
  },
  secrets: {
    'alerts|triggers': { '(al|tr)_[0-9a-f]+\\.json': true },
    mirror: { 'database\\.json': true },
    panel: { 'sign-ins\\.json': true },
  },
  'safety\\.json': true,
  attachments: { [`${TOKEN}|received`]: ATTACHMENTS },
  snapshots: { '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}': true },
};

const BRAIN: Layout = {
  '(settings|conversations|process)\\.json|api\\.key': true,
  images: { 'chatcmpl-\\w+': true },
  locks: LOCK,
  'locks\\.holder': true,
};
const LAUNCHER = { 'bin/pchat': /# Starts Persistent Chat/, 'bin/pchat.cmd': /PCHAT_HOME=/ };
const HUB = { 'hub.key': /^[0-9a-f]{64}\s*$/, 'data/state.json': /^\{"format":\d+,"(journal|sha256)"/ };

/** An MCP server writes these where no hub may ever have run. Their names are like nobody else's. */
const FROM_AGENTS: Layout = {
  'unheard-reports': { '\\d+-\\d{10}-.+\\.json': true },
  attachments: { received: ATTACHMENTS },
};

/** Each group is ours only where one of its signs shows that we were there: a file, and how it starts. */
const GROUPS: { signs: Record<string, RegExp>; layout: Layout }[] = [
  {
    signs: HUB,
    layout: {
      ...STORED,
      'hub\\.(json|key|quit)|locks\\.holder': true,
      locks: { ...LOCK, restore: LOCK, 'restore\\.holder': true },
      logs: { 'hub\\.log(\\.\\d)?': true },
      terminals: { 't[0-9a-f]{12}|tmux\\.sock': true },
      restoring: { ...STORED, brain: BRAIN, 'swap\\.json': true },
      replaced: { [TIME]: { ...STORED, brain: BRAIN } },
    },
  },
  {
    signs: { 'brain/api.key': /^pchat-/, ...HUB },
    layout: { brain: BRAIN, logs: { 'brain\\.log(\\.\\d)?': true } },
  },
  {
    signs: LAUNCHER,
    layout: { bin: { 'pchat(\\.cmd)?': true }, 'app-copies': { '[0-9a-f]{12}(\\.\\d+\\.tmp)?': true } },
  },
  {
    signs: { 'install/ledger.json': /^\{"projects":/, ...LAUNCHER },
    layout: { install: { ...RECORDS, openclaw: { install: RECORDS, 'bridge\\.json': true } } },
  },
  {
    signs: {
      'app/desktop.json': /"(bounds|maximized|staysOutsideApplications)"/,
      'app/Local State': /^\{/,
    },
    layout: { app: { [`desktop\\.json|${CHROMIUM}`]: true } },
  },
];

/** Paths are relative to the home, with forward slashes. */
export interface Inventory {
  ours: string[];
  /** The folders that hold them, the deepest first. Each goes once it is empty. */
  folders: string[];
  others: string[];
}

async function startOf(path: string): Promise<string> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read({ length: 1024 }).finally(() => file.close());
  return buffer.toString('utf8', 0, bytesRead);
}

async function sort(home: string, folder: string, layouts: Layout[], found: Inventory): Promise<void> {
  const names = await readdir(join(home, folder)).catch(() => undefined);
  if (!names) return void found.others.push(folder);
  for (const name of names.sort()) {
    const path = posix.join(folder, name);
    const whole = name.replace(TEMPORARY, '$1');
    const matches = layouts
      .flatMap((layout) => Object.entries(layout))
      .flatMap(([pattern, inner]) => (new RegExp(`^(${pattern})$`).test(whole) ? [inner] : []));
    if (matches.length === 0) found.others.push(path);
    else if (matches.includes(true)) found.ours.push(path);
    else
      await sort(
        home,
        path,
        matches.filter((inner) => inner !== true),
        found,
      );
  }
  found.folders.push(folder);
}

export async function takeInventory(home: string): Promise<Inventory> {
  const found: Inventory = { ours: [], folders: [], others: [] };
  if (!existsSync(home)) return found;
  const layouts = [FROM_AGENTS];
  for (const { signs, layout } of GROUPS) {
    const seen = Object.entries(signs).map(async ([path, start]) =>
      start.test(await startOf(join(home, path)).catch(() => '')),
    );
    if ((await Promise.all(seen)).includes(true)) layouts.push(layout);
  }
  await sort(home, '', layouts, found);
  return found;
}
