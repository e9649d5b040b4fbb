import { ApiError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import type { Localized } from '../../core/language.ts';
import { more } from '../../core/safety-settings.ts';
import { secretsNeeded, type Trigger, trigger } from '../../core/triggers/trigger.ts';
import type { DataDeclaration } from '../data.ts';
import { withoutUrlCredentials } from '../runs/data.ts';

const PASSWORD_REMOVED: Localized = {
  en: 'A password inside an address was left out of a trigger. Edit where it says REMOVED.',
  zh: '某个触发器的地址里带有密码，备份时已去掉。请修改写着 REMOVED 的地方。',
};
const LISTENER_OFF: Localized = {
  en: 'The webhook listener is off. Open it with "pchat trigger listen PORT".',
  zh: 'Webhook 监听端口已关闭，用“pchat trigger listen PORT”重新打开。',
};

const paused = (row: object) => ({ ...row, paused: true });

export const triggersData: DataDeclaration = {
  tables: {
    triggers: {
      userMade: true,
      safety: { maxRunsPerDay: more },
      onBackup: withoutUrlCredentials,
      onRestore: paused,
      onDamage: paused,
      log: { prefix: 'trigger-', keyPattern: 'tr_[0-9a-f]{12}', maxEntries: 10_000 },
    },
    webhookListener: { onRestore: () => undefined },
    heldEvents: {},
    eventKeys: {},
    eventTexts: {},
    eventSubjects: {},
    shepherds: {},
    shepherdDrafts: {},
  },
  // No backup has them, so after a restore each is asked for again.
  files: { 'secrets/triggers': { withTables: true } },
  purge: { names: { secrets: { triggers: { 'tr_[0-9a-f]+\\.json': true } } } },
  blocksDeleting(token, store) {
    for (const [id, shepherd] of store.uncheckedTable('shepherds').entries())
      if (isRecord(shepherd) && shepherd.token === token)
        return new ApiError(409, 'shepherded', {
          en: `${token} belongs to the shepherd ${id}. Remove that first.`,
          zh: `${token} 属于 PR 看护 ${id}。请先移除它。`,
        });
    return undefined;
  },
  restoreSteps({ tables }) {
    const rows = [...(tables.get('triggers')?.values() ?? [])];
    return [
      ...rows.flatMap((row) => trigger.safeParse(row).data ?? []).map(resumeStep),
      ...(JSON.stringify(rows).includes('://REMOVED@') ? [PASSWORD_REMOVED] : []),
      ...(tables.get('webhookListener')?.size ? [LISTENER_OFF] : []),
    ];
  },
};

function resumeStep(restored: Trigger): Localized {
  const { id, name } = restored;
  const flags = secretsNeeded(restored).map((secret) => `--${secret}-env NAME`);
  const edit = flags.length > 0 ? `pchat trigger edit ${id} ${flags.join(' ')}` : '';
  return {
    en: `Trigger "${name}" is paused: "pchat trigger resume ${id}".${edit && ` First give its secret again: "${edit}".`}`,
    zh: `触发器“${name}”已暂停，用“pchat trigger resume ${id}”开启。${edit && `请先重新提供密钥：“${edit}”。`}`,
  };
}
