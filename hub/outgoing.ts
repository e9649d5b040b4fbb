// Every request that leaves this machine goes through here, and so through the proxy.
import { getProxyForUrl } from 'proxy-from-env';
import { Agent, type Dispatcher, fetch, ProxyAgent } from 'undici';
import { ApiError } from '../core/errors.ts';
import type { Hub } from './hub.ts';

export type Network = Pick<Hub, 'systemProxy'> & { settings: { current: { proxy: string } } };

export interface Outgoing {
  fetch: typeof globalThis.fetch;
  /** For a library that opens its own connections with undici. */
  dispatcher: Dispatcher;
}

const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\]|\[::ffff:7f\w\w:\w+\])$/;

/** The proxy's address, or undefined to connect directly. */
export async function proxyFor({ settings, systemProxy }: Network, url: string): Promise<string | undefined> {
  const { proxy } = settings.current;
  if (proxy === 'off' || LOOPBACK.test(new URL(url).hostname)) return undefined;
  if (proxy !== 'system') return proxy;
  const named = getProxyForUrl(url);
  if (!named) return systemProxy?.(url);
  // The library gives a bare host and port the target's scheme, where other programs take it for HTTP.
  const isBare = !Object.values(process.env).includes(named);
  return isBare ? named.replace(/^\w+/, 'http') : named.replace(/^socks5h:/, 'socks5:');
}

const opened = new WeakMap<Network, Outgoing>();

/** The proxy is chosen anew for each request, so a change of the setting needs no restart. */
export function outgoingOf(hub: Network): Outgoing {
  const outgoing = opened.get(hub) ?? open(hub);
  opened.set(hub, outgoing);
  return outgoing;
}

function open(hub: Network): Outgoing {
  const agents = new Map<string, Dispatcher>();
  const dispatcher = new Agent().compose((direct) => (options, handler) => {
    proxyFor(hub, String(options.origin))
      .then((proxy) => {
        if (!proxy) return direct(options, handler);
        const agent = agents.get(proxy) ?? agentOf(proxy);
        agents.set(proxy, agent);
        return agent.dispatch(options, handler);
      })
      .catch((error: Error) => handler.onResponseError?.(undefined as never, error));
    return true;
  });
  const send = (url: string, init?: object) => fetch(url, { ...init, dispatcher });
  return { dispatcher, fetch: send as unknown as Outgoing['fetch'] };
}

function agentOf(uri: string): Dispatcher {
  // Many proxies open a tunnel only to the HTTPS port.
  if (/^(https?|socks5?):/i.test(uri) && URL.canParse(uri))
    return new ProxyAgent({ uri, proxyTunnel: false });
  // It may hold a password, so it is not quoted.
  throw new ApiError(502, 'proxy_address_invalid', {
    en: "The system's proxy is not an http, https or socks5 address.",
    zh: '系统代理不是 http、https 或 socks5 地址。',
  });
}
