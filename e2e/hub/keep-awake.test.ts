import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';

/** In place of systemd-inhibit, which needs a login manager. Like it, it runs its last argument and lasts as long. */
const INHIBIT = `#!/bin/sh
for command; do :; done
echo "$@" > "$HOME/held"
$command
rm "$HOME/held"
`;

test.runIf(process.platform === 'linux')(
  'a headless hub keeps the machine awake while an agent works, not after a kill, and says when it cannot',
  async () => {
    const home = emptyHome();
    const [bin, held] = [home.makeFolder('bin'), join(home.root, 'held')];
    writeFileSync(join(bin, 'systemd-inhibit'), INHIBIT, { mode: 0o755 });
    const env = { PATH: `${bin}:${home.env.PATH}`, DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${home.root}/bus` };
    const isHeld = () => expect.poll(() => existsSync(held));
    const sleepRisk = async () => (await home.get('/api/readiness')).general.find(({ id }) => id === 'sleep');
    await home.startHub(env);
    const agent = await home.connect();
    expect(existsSync(held)).toBe(false);

    const token = await agent.select();
    await expect.poll(() => readFileSync(held, 'utf8')).toMatch(/^--what=sleep /);
    await home.post('/api/settings', { keepAwake: false });
    await isHeld().toBe(false);
    await home.post('/api/settings', { keepAwake: true });
    await isHeld().toBe(true);

    await home.post('/api/session/pause', { token, paused: true });
    // Any change of the settings brings the next check forward.
    await home.post('/api/settings', { sound: false });
    await isHeld().toBe(false);
    await home.post('/api/session/pause', { token, paused: false });
    await isHeld().toBe(true);

    expect(await sleepRisk()).toBeUndefined();

    await home.killHub();
    await isHeld().toBe(false);

    writeFileSync(join(bin, 'systemd-inhibit'), '#!/bin/sh\necho Access denied >&2; exit 1');
    await home.startHub(env);
    expect((await sleepRisk()).text).toContain('cannot keep it awake (systemd-inhibit: Access denied)');
  },
);
