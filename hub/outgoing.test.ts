import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../core/settings.ts';
import { proxyFor } from './outgoing.ts';

const URL = 'https://service.invalid';
const withSetting = (proxy, systemProxy = undefined) => ({
  settings: { current: { ...DEFAULT_SETTINGS, proxy } },
  systemProxy,
});

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => void vi.unstubAllEnvs());

test.each([
  [{}, undefined],
  [{ HTTPS_PROXY: 'http://proxy.invalid:1' }, 'http://proxy.invalid:1'],
  [{ https_proxy: 'proxy.invalid:1' }, 'http://proxy.invalid:1'],
  [{ ALL_PROXY: 'socks5h://proxy.invalid:1' }, 'socks5://proxy.invalid:1'],
  [{ HTTPS_PROXY: 'http://proxy.invalid:1', NO_PROXY: 'service.invalid' }, undefined],
])('the variables %o choose %s', async (variables, proxy) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(await proxyFor(withSetting('system'), URL)).toBe(proxy);
  expect(await proxyFor(withSetting('off'), URL)).toBeUndefined();
});

test("with no variable the app's answer counts, but never for loopback", async () => {
  const app = withSetting('system', async () => 'http://proxy.invalid:2');
  expect(await proxyFor(app, URL)).toBe('http://proxy.invalid:2');
  for (const host of ['localhost', '127.1', '[::1]', 'app.localhost', '[::ffff:127.0.0.1]'])
    expect(await proxyFor(app, `http://${host}:8080`), host).toBeUndefined();
});
