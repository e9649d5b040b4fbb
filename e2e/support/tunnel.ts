import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { pipeline } from 'node:stream';
import which from 'which';

const OPENSSL = which.sync('openssl');
const SELF_SIGNED =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=tunnel -keyout -';

/** Turns the phone's port on, behind a TLS proxy on loopback that passes Host on, as `tailscale serve` does. */
export async function openTunnel(
  home,
  turnOn = (origin) => home.post('/api/devices/tunnel', { origin, port: 0 }),
) {
  const pem = execFileSync(OPENSSL, SELF_SIGNED.split(' '), { stdio: ['ignore', 'pipe', 'ignore'] });
  const server = createServer({ key: pem, cert: pem });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `https://127.0.0.1:${server.address().port}`;
  await turnOn(origin);
  const { port } = (await home.get('/api/devices')).tunnel;
  server.on('request', (from, to) => {
    const { method, url: path, headers } = from;
    const onward = request({ host: '127.0.0.1', port, method, path, headers, agent: false }, (answer) =>
      pipeline(answer, to.writeHead(answer.statusCode, answer.headers), () => {}),
    );
    onward.on('error', () => (to.headersSent ? to.destroy() : to.writeHead(502).end()));
    from.pipe(onward);
  });
  return { origin, port, close: () => server.close().closeAllConnections() };
}
