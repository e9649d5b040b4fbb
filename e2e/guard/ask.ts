import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';

/**
 * One request, as `{status, body, error?}`. An answer that is a stream is left after its head. With `isUnfinished`,
 * `body` is only the start of the request, and the rest never comes.
 */
export async function ask(
  url,
  { method = 'GET', headers = {}, body, isUnfinished = false, patienceMs = 45_000 } = {},
) {
  const signal = AbortSignal.timeout(patienceMs);
  const { request } = url.startsWith('https:') ? https : http;
  // HTTPS is only ever a test's own proxy, which signs its own certificate.
  const asked = request(url, { method, headers, signal, agent: false, rejectUnauthorized: false }).on(
    'error',
    () => {},
  );
  if (isUnfinished) asked.write(body);
  else asked.end(body);
  try {
    const [response] = await once(asked, 'response');
    const { statusCode: status, headers: answered } = response.on('error', () => {});
    const isWhole = 'content-length' in answered || 'content-disposition' in answered;
    const answer = isWhole ? await text(response) : '';
    return {
      status,
      body: answer,
      error: status >= 400 && answer[0] === '{' ? JSON.parse(answer).error : undefined,
    };
  } finally {
    asked.destroy();
  }
}

export const bearer = (key) => ({ authorization: `Bearer ${key}` });
