import { describe, expect, test } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';
import { service } from '../triggers/support.ts';
import { cannotStandIn, useApp } from './app.testing.ts';

describe.skipIf(cannotStandIn)('the app', () => {
  const launch = useApp();

  test("sends through the system's proxy where no variable names one", async () => {
    const [home, proxy] = [emptyHome(), await service()];
    await launch({ home, proxy: `PROXY ${new URL(proxy.url).host}; DIRECT` }).ready();
    // No loopback name, and yet the test's own server. Only a proxy is asked for a whole URL.
    const url = `${proxy.url.replace('127.0.0.1', '0.0.0.0')}/hook`;
    await home.post('/api/alerts/test', await home.post('/api/alerts', { service: 'webhook', url }));
    expect(proxy.requests).toMatchObject([{ url }]);
  });
});
