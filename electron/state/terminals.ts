import { listTerminals } from '../../addons/terminals/core/api.ts';
import type { HubClient } from '../../host/hub-client.ts';

const ANSWER_WITHIN_MS = 5000;

/** None when the hub does not say, so that trouble with terminals never keeps the app from starting or quitting. */
export function terminalsEndingWithHub(client: HubClient): Promise<number> {
  return client.call(listTerminals, {}, AbortSignal.timeout(ANSWER_WITHIN_MS)).then(
    ({ endsWithHub }) => endsWithHub,
    () => 0,
  );
}
