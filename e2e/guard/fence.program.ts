// Loaded into each Node process of a sealed home. It stops, and notes, any connection or listener that is not on
// a port of loopback that the system picked. Plain JavaScript, so that it runs as it is when copied.
import { appendFileSync } from 'node:fs';
import { Server, Socket } from 'node:net';

const FIRST_PICKED_PORT = 32768;

function fence(owner, method) {
  const original = owner[method];
  owner[method] = function (...args) {
    const [first, second] = args.flat();
    const { host, port, path } = typeof first === 'object' ? first : { port: first, host: second };
    const isPicked = Number(port) === 0 || Number(port) >= FIRST_PICKED_PORT;
    if (path || (host === '127.0.0.1' && isPicked)) return original.apply(this, args);
    appendFileSync(new URL('./strayed.txt', import.meta.url), `${method} ${host}:${port}\n`);
    throw new Error('This address is outside the test.');
  };
}

fence(Socket.prototype, 'connect');
fence(Server.prototype, 'listen');
