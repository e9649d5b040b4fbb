// Which files in the home are ours. PCHAT_HOME can name a folder that has the person's own data/ or secrets/, so
// no folder is ours for its name alone.
import { existsSync } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { CATALOG } from '../../hub/capabilities.ts';
import type { FileNames } from '../../hub/data.ts';
import { LOCK_FILES } from '../../hub/lock/lock.ts';

const TOKEN = 'ct_[0-9a-f]{8}';
const TIME = '[\\d-]{10}T[\\d.-]{12}Z';
const TEMPORARY = /^\.(.+)\.[0-9a-f]{8}\.tmp$/;

const ATTACHMENTS: FileNames = { '[0-9a-f]{24}\\.\\w+': true };
const RECORDS: FileNames = {
  '.+-[0-9a-f]{8}': { [`receipt\\.json|${TIME}\\.bak`]: true },
  'ledger\\.json': true,
};
const CHROMIUM =
  '(Code |GPU|Dawn\\w*|GrShader|Shader)?Cache|blob_storage|(Local|Session|Web|Shared) ?Storage(-\\w+)?|Shared Dictionary|Network( Persistent State)?|(Cookies|Trust Tokens|DIPS)(-\\w+)?|Preferences|Local State|Singleton\\w+|lockfile|Crashpad|Dictionaries|TransportSecurity|IndexedDB';

const DECLARED = CATALOG.declared.flatMap(({ purge }) => purge ?? []);
const LOGS = [
  ...CATALOG.sessionLogs.map((prefix) => prefix + TOKEN),
  ...CATALOG.rowLogs.map(({ prefix, keyPattern }) => prefix + keyPattern),
];

const STORED: FileNames = {
  data: {
    '(state|state\\.spare|acknowledged)\\.json|journal-\\d+\\.jsonl': true,
    history: { [`(${LOGS.join('|')})\\.jsonl`]: true },
    damaged: { '[0-9a-f]{8}-.+': true },
  },
  secrets: { panel: { 'sign-ins\\.json': true } },
  'safety\\.json': true,
  attachments: { [`${TOKEN}|received`]: ATTACHMENTS },
  ...Object.fromEntries(CATALOG.folders.map(({ parent, namePattern }) => [parent, { [namePattern]: true }])),
};
/** What a restore can unpack, or set aside. */
const RESTORED = [STORED, ...DECLARED.map(({ names }) => names)];

const LAUNCHER = { 'bin/pchat': /# Starts Persistent Chat/, 'bin/pchat.cmd': /PCHAT_HOME=/ };
const HUB = { 'hub.key': /^[0-9a-f]{64}\s*$/, 'data/state.json': /^\{"format":\d+,"(journal|sha256)"/ };

/** An MCP server writes these where no hub may ever have run. Their names are like nobody else's. */
const FROM_AGENTS: FileNames = {
  'unheard-reports': { '\\d+-\\d{10}-.+\\.json': true },
  attachments: { received: ATTACHMENTS },
};

/** Each group is ours only where one of its signs shows that we were there: a file, and how it starts. */
const GROUPS: { signs: Record<string, RegExp>; layout: FileNames }[] = [
  {
    signs: HUB,
    layout: {
      ...STORED,
      'hub\\.(json|key|quit)|locks\\.holder': true,
      locks: { ...LOCK_FILES, restore: LOCK_FILES, 'restore\\.holder': true },
      logs: { 'hub\\.log(\\.\\d)?': true },
      restoring: [...RESTORED, { 'swap\\.json': true }],
      replaced: { [TIME]: RESTORED },
    },
  },
  ...DECLARED.map(({ names, signs }) => ({ signs: { ...signs, ...HUB }, layout: names })),
  {
    signs: LAUNCHER,
    layout: {
      bin: { 'pchat(\\.cmd)?|opencode-plugin\\.mjs': true },
      'app-copies': { '[0-9a-f]{12}(\\.\\d+\\.tmp)?': true },
    },
  },
  {
    signs: { 'install/ledger.json': /^\{"projects":/, ...LAUNCHER },
    layout: {
      install: {
        ...RECORDS,
        '(gates|gated-projects)\\.json': true,
        openclaw: { install: RECORDS, 'bridge\\.json': true },
      },
    },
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

async function sort(home: string, folder: string, layouts: FileNames[], found: Inventory): Promise<void> {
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
    else await sort(home, path, matches.filter((inner) => inner !== true).flat(), found);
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
