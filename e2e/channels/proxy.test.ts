import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { emptyHome } from '../support/fixtures.ts';
import { addTrigger, service } from '../triggers/support.ts';
import { Feishu } from './feishu.ts';
import { Slack } from './slack.ts';
import { newChat, runningPhone } from './support.ts';
import { Telegram } from './telegram.ts';

/** A proxy to this machine's ports, which lists the hosts that it was asked for. */
async function runningProxy(authorization?: string) {
  const hosts = new Set<string>();
  const tunnels = new Set<string>();
  const admit = ({ headers }, { host, port }: URL) => {
    if (headers['proxy-authorization'] === authorization) hosts.add(host);
    return { host: '127.0.0.1', port: Number(port) };
  };
  const server = createServer((asked, response) => {
    const url = new URL(asked.url);
    const { method, headers } = asked;
    const onward = request(
      { ...admit(asked, url), method, headers, path: url.pathname + url.search },
      (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(onward).on('error', () => response.destroy());
  }).on('connect', (asked, socket) => {
    tunnels.add(asked.url);
    const onward = connect(admit(asked, new URL(`http://${asked.url}`)));
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket
      .on('error', () => onward.destroy())
      .pipe(onward)
      .on('error', () => socket.destroy())
      .pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { hosts, tunnels, address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** No loopback name, and yet a request that went past the proxy would reach only the test's own server. */
const outside = ({ url }) => url.replace('127.0.0.1', '0.0.0.0');
const hostOf = (server) => new URL(outside(server)).host;

test('channels, alerts, GitHub and Slack go through the proxy, and loopback does not', async () => {
  const [system, chosen] = [await runningProxy(`Basic ${btoa('me:secret')}`), await runningProxy()];
  const home = emptyHome({ HTTP_PROXY: `me:secret@${system.address}`, PCHAT_AUTOSTART: '1' });
  // Such a hub gets only some of the variables.
  await home.run(['open', '--json']);
  const phone = await runningPhone(Telegram);
  await phone.pairWith(home, { apiUrl: outside(phone) });
  const [feishu, slackBot] = [await runningPhone(Feishu), await runningPhone(Slack)];
  await feishu.pairWith(home, { apiUrl: outside(feishu) });
  expect(system.tunnels).toContain(hostOf(feishu));
  await home.post('/api/channels', { ...slackBot.fields, apiUrl: `${outside(slackBot)}/api` });

  const [alerts, socket, github] = [await service(), await service(), await service(() => ({ body: [] }))];
  const slack = await service(() => ({ body: { ok: true, url: outside(socket).replace('http', 'ws') } }));
  const alert = async (url: string) =>
    home.post('/api/alerts/test', await home.post('/api/alerts', { service: 'ntfy', url }));
  for (const url of [outside(alerts), alerts.url]) await alert(url);

  const target = { token: await newChat(home, 'Events') };
  const connected = once(new WebSocketServer({ server: socket.server }), 'connection');
  await addTrigger(home, target, {
    type: 'github',
    repo: 'acme/shop',
    token: 'any',
    apiUrl: outside(github),
  });
  await addTrigger(home, target, { type: 'slack', channel: 'C1', token: 'xapp-1', apiUrl: outside(slack) });
  await connected;
  await expect.poll(() => github.requests.length).toBeGreaterThan(0);
  expect(system.hosts).toEqual(new Set([phone, feishu, slackBot, alerts, github, slack, socket].map(hostOf)));

  await home.post('/api/settings', { proxy: `http://${chosen.address}` });
  for (const url of [outside(alerts), alerts.url]) await alert(url);
  expect(chosen.hosts).toContain(hostOf(alerts));
  expect(chosen.hosts).not.toContain(new URL(alerts.url).host);
  expect(alerts.requests).toHaveLength(4);

  expect((await home.run(['config', 'proxy=off'])).stdout).toContain('proxy=off');
  const refused = await home.request('POST', '/api/settings', {
    body: { proxy: `http://me:secret@${chosen.address}` },
  });
  expect(refused.body.error.message).toContain('HTTPS_PROXY');
});
