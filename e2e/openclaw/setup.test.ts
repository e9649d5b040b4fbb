import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json5 } from '../../clients/install/formats/json5.ts';
import { VERSION } from '../../core/version.ts';
import { placeStandIn } from '../brain/brain.ts';
import { runningBrain } from '../brain/fixtures.ts';
import { emptyHome } from '../support/fixtures.ts';
import { NOTES_PLUGIN, stubGateway, writeFiles } from './samples.ts';

const CONFIG = '.openclaw/openclaw.json';

/** A home with OpenClaw's config as a person wrote it, and a stand-in for its Gateway. */
async function openClawHome() {
  const gateway = await stubGateway(({ tool }) => (tool ? [200, { ok: true, result: tool }] : [400, {}]));
  const original = `\uFEFF// Mine.\r\n{\r\n  gateway: { port: ${gateway.port} }, // stays\r\n  agents: { defaults: { model: 'other/big', }, },\r\n}\r\n`;
  // With no PATH, no agent or OpenClaw of the developer's can be found.
  const home = emptyHome({ PATH: '/no/programs', CURSOR_PROXY_PORT: '0' });
  home.env.CURSOR_PATH = placeStandIn(home);
  writeFiles(home.root, { [CONFIG]: original, ...NOTES_PLUGIN });
  const read = (name = CONFIG) => readFileSync(join(home.root, name), 'utf8');
  return {
    home,
    original,
    read,
    config: () => json5.parse(read()),
    edit: (from, to) => writeFiles(home.root, { [CONFIG]: read().replace(from, to) }),
    /** For a setup with no brain running, whose port is then only written down. */
    choosePort: () => Object.assign(home.env, { CURSOR_PROXY_PORT: '18791' }),
    pchat: async (...args) => JSON.parse((await home.run(['openclaw', ...args, '--json'])).stdout),
  };
}

test('setup registers the provider and the toolset, and uninstall gives back every byte', async () => {
  const { home, original, read, config, pchat } = await openClawHome();
  const brain = await runningBrain({ home });

  const result = await pchat(
    'setup',
    '--primary',
    'swift',
    '--fallback',
    'deep-thinking,auto',
    '--allow',
    'note_b*',
  );
  expect(JSON.stringify(result)).not.toContain(brain.apiKey);
  expect(read()).toMatch(/^\uFEFF\/\/ Mine\..*\/\/ stays/s);
  expect(config().agents.defaults.model).toEqual({
    primary: 'cursor-local/swift',
    fallbacks: ['cursor-local/deep-thinking', 'cursor-local/auto'],
  });
  expect(config().models.providers['cursor-local']).toMatchObject({
    baseUrl: brain.url,
    apiKey: brain.apiKey,
    models: [{ id: 'auto', compat: { supportsPromptCacheKey: true } }, { id: 'swift' }, { reasoning: true }],
  });
  expect(Object.keys(JSON.parse(read('.cursor/mcp.json')).mcpServers)).toEqual(['persistent-chat-openclaw']);
  expect(await pchat('status')).toMatchObject({
    primary: 'swift',
    tools: ['note_book'],
    gateway: { state: 'up' },
  });

  const agent = await home.connect({ args: ['--toolset', 'openclaw'] });
  expect((await agent.call('openclaw_invoke', { tool: 'note_wipe' })).text).toMatch(/^\[NOT_ALLOWED\]/);

  expect((await pchat('uninstall')).ok).toBe(true);
  expect(read()).toBe(original);
  expect(existsSync(join(home.root, '.cursor'))).toBe(false);
  await expect.poll(() => brain.server.exitCode).toBe(0);
});

test('uninstall keeps what the person, and an install, have added since', async () => {
  const { home, read, config, edit, pchat, choosePort } = await openClawHome();
  choosePort();
  await pchat('setup', '--fallback', 'swift', '--client', 'codex,opencode');
  expect(read('.codex/config.toml')).toContain('persistent-chat-openclaw');
  await home.run(['install', 'cursor']);
  edit('"cursor-local/auto"', '"other/small"');
  await pchat('upgrade');
  await pchat('uninstall');

  expect(config().agents.defaults.model).toEqual({ primary: 'other/small', fallbacks: [] });
  expect(config().models).toBeUndefined();
  expect(Object.keys(JSON.parse(read('.cursor/mcp.json')).mcpServers)).toEqual(['persistent-chat']);
  expect(existsSync(join(home.root, '.codex'))).toBe(false);
});

test('upgrade refreshes the models, keeps the choice, and does not downgrade unasked', async () => {
  const { home, read, config, edit, pchat, choosePort } = await openClawHome();
  choosePort();
  await pchat('setup', '--primary', 'swift', '--fallback', 'deep-thinking');
  writeFiles(home.root, { 'models.txt': 'swift - Swift\nnewest - Newest' });
  edit(`"${VERSION}"`, '"99.0.0"');
  const before = read();

  expect((await pchat('upgrade')).error.code).toBe('downgrade');
  expect(read()).toBe(before);
  expect(await pchat('upgrade', '--yes')).toMatchObject({ primary: 'swift', fallbacks: [] });
  expect(config().models.providers['cursor-local'].models.map(({ id }) => id)).toEqual([
    'auto',
    'swift',
    'newest',
  ]);
});

test('an older OpenClaw is given no key that it does not know', async () => {
  const { read, edit, pchat, choosePort } = await openClawHome();
  choosePort();
  edit('gateway:', `meta: { lastTouchedVersion: '2026.3.13' }, gateway:`);
  expect((await pchat('setup')).ok).toBe(true);
  expect(read()).not.toContain('supportsPromptCacheKey');
});

test('setup changes nothing when the port, the model, the agent or the config is wrong', async () => {
  const { home, original, read, edit, pchat, choosePort } = await openClawHome();
  expect((await pchat('setup')).error.code).toBe('no_port');
  choosePort();
  expect((await pchat('setup', '--primary', 'nonesuch')).error.message).toContain(
    'auto, swift, deep-thinking',
  );
  expect((await pchat('setup', '--allow', '')).error.message).toContain('--allow needs');
  writeFiles(home.root, { 'logged-out': 'yes' });
  expect((await pchat('setup')).error.message).toContain('cursor-agent login');
  expect(read()).toBe(original);
  edit('agents:', 'agents');
  expect((await pchat('setup')).error.message).toContain('line 4');
  expect(existsSync(join(home.folder, 'brain'))).toBe(false);
});

test('doctor passes a good setup, and finds each thing that is then broken', async () => {
  const { home, edit, pchat } = await openClawHome();
  const brain = await runningBrain({ home });
  await pchat('setup');
  const troubles = async () => {
    const { checks } = await pchat('doctor');
    expect(checks.length).toBeGreaterThanOrEqual(10);
    return checks.filter(({ result }) => result !== 'pass').map(({ id }) => id);
  };
  expect(await troubles()).toEqual(['config-accepted']);

  edit(brain.apiKey, 'wrong');
  edit('gateway:', `plugins: { entries: { 'openclaw-cursor-brain': {} } }, gateway:`);
  writeFiles(home.root, {
    'logged-out': 'yes',
    '.cursor/mcp.json': '{}',
    '.openclaw/extensions/torn/openclaw.plugin.json': '{',
    'pchat-home/bin/pchat': '#!/bin/sh\nexit 1',
  });
  expect(await troubles()).toEqual([
    'config-accepted',
    'old-plugin',
    'agent',
    'brain-access',
    'tools',
    'entries',
    'toolset',
  ]);
});

test('doctor sees an agent that works from this shell and not in the brain', async () => {
  const { home, pchat } = await openClawHome();
  await runningBrain({ home, env: { CURSOR_PATH: '/no/such/agent' } });
  const found = async () =>
    (await pchat('doctor')).checks.filter(({ id }) => id === 'agent' || id === 'brain');
  await expect
    .poll(found)
    .toMatchObject([
      { result: 'pass' },
      { result: 'fail', detail: expect.stringContaining('/no/such/agent') },
    ]);
});
