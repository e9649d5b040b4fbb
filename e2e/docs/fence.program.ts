// Preloaded into every Node process of an example: it may connect only to ports that another of them has
// opened. Plain JavaScript, so that it runs as it is when copied.
import { existsSync, writeFileSync } from 'node:fs';
import { Server, Socket } from 'node:net';

const markOf = (port) => new URL(`./port-${port}`, import.meta.url);
const { listen } = Server.prototype;
const { connect } = Socket.prototype;

Server.prototype.listen = function (...args) {
  this.prependOnceListener('listening', () => writeFileSync(markOf(this.address().port), ''));
  return listen.apply(this, args);
};

Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { port, host } = typeof first === 'object' ? first : { port: Number(first), host: second };
  if (!port || (host === '127.0.0.1' && existsSync(markOf(port)))) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error(`An example may not reach ${host}:${port}`)));
  this.connecting = true;
  return this;
};
