import { mirrorStatus } from '../../../core/api/mirror.ts';
import { codeOf } from '../../../core/errors.ts';
import { isLate, wordMirror } from '../../../core/wording/mirror.ts';
import { HubUnreachable } from '../../../host/hub-client.ts';
import { check, pass, warn } from '../../lib/doctor-check.ts';

const fix = {
  en: 'Check that the database runs and the URI is right. The mirror then catches up by itself.',
  zh: '请检查数据库是否在运行、URI 是否正确，之后镜像会自动追上。',
};

export const mirrorCheck = check(
  { id: 'mirror', title: { en: 'Mirror', zh: '镜像' }, fix },
  async ({ hub }) => {
    const answer = await hub.call(mirrorStatus, {}).catch((error: unknown) => {
      // Other checks report a hub that is absent or older.
      if (!(error instanceof HubUnreachable) && codeOf(error) !== 'no_such_route') throw error;
    });
    if (!answer || answer.mirror.state === 'off') return undefined;
    const { mirror } = answer;
    const detail = wordMirror(mirror, Date.now());
    return isLate(mirror, Date.now()) ? warn(detail, fix) : pass(detail);
  },
);
