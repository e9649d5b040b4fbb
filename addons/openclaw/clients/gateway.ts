import { readFile } from 'node:fs/promises';
import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEnv } from 'node:util';
import { valueAt } from '../../../clients/install/formats/format.ts';
import { ApiError, codeOf, messageOf, wordsOf } from '../../../core/errors.ts';
import { isRecord, parseRecord } from '../../../core/json.ts';
import { piecesOf, withoutSecrets } from '../../../core/text/without-secrets.ts';
import type { Bridge } from './bridge.ts';
import { textAt } from './config.ts';

const DEFAULT_PORT = 18789;
const RETRY_STEP_MS = 1000;
const MAY_HAVE_RUN =
  'The call may have run, so it was not repeated. Check its effect before you call it again.';

export interface Gateway {
  url: string;
  /** Its token or password. */
  secret?: string;
  timeoutMs: number;
  retries: number;
}

/** A failure before the tool could start: the only kind that is safe to try again. */
class NotRun extends ApiError {}

function wholeNumber(env: NodeJS.ProcessEnv, name: string, usual: number): number {
  const given = env[name]?.trim();
  if (!given) return usual;
  if (/^\d{1,9}$/.test(given)) return Number(given);
  throw new ApiError(400, 'invalid_variable', {
    en: `${name} must be a whole number, not "${given}".`,
    zh: `${name} 必须是整数，而不是“${given}”。`,
  });
}

/** A secret is written out, or as `${NAME}`, or as a reference to a variable. */
function secretOf(config: unknown, variables: NodeJS.ProcessEnv): string | undefined {
  const kind = textAt(config, ['gateway', 'auth', 'mode']) === 'password' ? 'password' : 'token';
  const written = valueAt(config, ['gateway', 'auth', kind]);
  const fromVariable = variables[`OPENCLAW_GATEWAY_${kind.toUpperCase()}`];
  if (fromVariable) return fromVariable;
  if (isRecord(written)) return written.source === 'env' ? variables[String(written.id)] : undefined;
  if (typeof written !== 'string') return undefined;
  return written.replace(/\$\{([A-Z_][A-Z\d_]*)\}/g, (_, name: string) => variables[name] ?? '');
}

export async function findGateway(bridge: Bridge, config: unknown, env: NodeJS.ProcessEnv): Promise<Gateway> {
  const dotEnv = await readFile(join(bridge.stateFolder, '.env')).catch(() => new Uint8Array());
  const variables = { ...parseEnv(new TextDecoder().decode(dotEnv)), ...env };
  const port = variables.OPENCLAW_GATEWAY_PORT || (valueAt(config, ['gateway', 'port']) ?? DEFAULT_PORT);
  // OpenClaw's own clients take the same variable with a ws:// address.
  const url = (env.OPENCLAW_GATEWAY_URL || `http://127.0.0.1:${port}`)
    .replace(/^ws/, 'http')
    .replace(/\/+$/, '');
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new ApiError(400, 'invalid_variable', {
      en: `The Gateway's address must start with http:// or https://: ${url}`,
      zh: `Gateway 的地址必须以 http:// 或 https:// 开头：${url}`,
    });
  }
  return {
    url,
    secret: secretOf(config, variables),
    timeoutMs: wholeNumber(env, 'OPENCLAW_TOOL_TIMEOUT_MS', 60_000),
    retries: wholeNumber(env, 'OPENCLAW_TOOL_RETRY_COUNT', 2),
  };
}

const unreachable = (url: string, cause: string): NotRun =>
  new NotRun(503, 'gateway_unreachable', {
    en: `The Gateway at ${url} is not reachable (${cause}). Start it with "openclaw gateway run".`,
    zh: `连不上 ${url} 的 Gateway（${cause}）。请用“openclaw gateway run”启动它。`,
  });

const noAnswer = (cause: string): ApiError =>
  new ApiError(504, 'no_answer', {
    en: `The Gateway did not finish (${cause}). ${MAY_HAVE_RUN}`,
    zh: `Gateway 没有完成（${cause}）。调用可能已经执行，所以没有重试；再次调用前请先确认结果。`,
  });

type Answer = { status: number; body: string };

function post(gateway: Gateway, body: object, cancel?: AbortSignal): Promise<Answer> {
  const { url, secret, timeoutMs } = gateway;
  const isSecure = url.startsWith('https:');
  const timeout = AbortSignal.timeout(timeoutMs);
  const headers = {
    'content-type': 'application/json',
    ...(secret && { authorization: `Bearer ${secret}` }),
  };
  const signal = cancel ? AbortSignal.any([timeout, cancel]) : timeout;
  return new Promise((resolve, reject) => {
    let connected = false;
    const fail = (error: unknown): void => {
      const cause = timeout.aborted ? `no answer in ${timeoutMs} ms` : (codeOf(error) ?? messageOf(error));
      reject(connected ? noAnswer(cause) : unreachable(url, cause));
    };
    // A new connection each time: on a reused one, a reset cannot tell whether the call had arrived.
    const options = { method: 'POST', agent: false, headers, signal };
    (isSecure ? secureRequest : plainRequest)(`${url}/tools/invoke`, options, (response) => {
      text(response).then((answer) => resolve({ status: response.statusCode ?? 0, body: answer }), fail);
    })
      .on('socket', (socket) =>
        socket.once(isSecure ? 'secureConnect' : 'connect', () => {
          connected = true;
        }),
      )
      .on('error', fail)
      .end(JSON.stringify(body));
  });
}

const ADVICE: Record<number, string> = {
  401: "Check gateway.auth in openclaw.json, or set OPENCLAW_GATEWAY_TOKEN to the Gateway's token.",
  404: "The tool does not exist, or OpenClaw's policy denies it.",
};

function resultOf({ status, body }: Answer, secret: string | undefined): unknown {
  const answer = parseRecord(body);
  if (status === 200 && valueAt(answer, ['ok']) === true) return valueAt(answer, ['result']);
  const type = textAt(answer, ['error', 'type']) ?? 'gateway_error';
  const said = textAt(answer, ['error', 'message']);
  const cause = withoutSecrets(said ?? body, piecesOf(secret)).slice(0, said ? undefined : 200);
  const wasTurnedAway = status === 408 || (status === 503 && type === 'unavailable');
  const mayHaveRun = !wasTurnedAway && (status < 300 || status >= 500);
  const advice = mayHaveRun ? MAY_HAVE_RUN : (ADVICE[status] ?? '');
  const message = `The Gateway answered ${status}: ${cause}\n${advice}`.trim();
  throw new (wasTurnedAway ? NotRun : ApiError)(status, type, wordsOf(message, 'Gateway 调用失败'));
}

export async function invokeTool(
  gateway: Gateway,
  call: { tool: string; args: object },
  signal?: AbortSignal,
): Promise<unknown> {
  for (let attempt = 1; ; attempt++) {
    try {
      return resultOf(await post(gateway, call, signal), gateway.secret);
    } catch (error) {
      if (!(error instanceof NotRun) || attempt > gateway.retries) throw error;
      await sleep(attempt * RETRY_STEP_MS, undefined, { signal });
    }
  }
}

/** Sends a call that names no tool, so that the address and the secret are tried and nothing runs. */
export async function probeGateway(gateway: Gateway): Promise<'up' | 'down' | 'unauthorized'> {
  const answer = await post({ ...gateway, timeoutMs: 10_000 }, {}).catch(() => undefined);
  if (answer?.status === 400) return 'up';
  return answer && [401, 403, 429].includes(answer.status) ? 'unauthorized' : 'down';
}
