import { once } from 'node:events';
import { get } from 'node:http';
import { fail, pass, runCommand, warn } from '../../../../hub/setup/doctor/check.ts';
import { currentStatus } from '../../../brain/cli/control.ts';
import { Agent } from '../../../brain/hub/agent.ts';
import { ABOUT_BRAIN, BRAIN_IS_OFF, judgeBrain } from '../../../brain/hub/doctor.ts';
import { settingsInForce } from '../../../brain/hub/settings.ts';
import { providerIn } from '../../clients/provider.ts';
import { type BridgeCheck, NOT_SET_UP, UPGRADE } from './check.ts';

export const BRAIN_CHECKS: BridgeCheck[] = [
  {
    id: 'agent',
    title: { en: 'Agent and its models', zh: 'Agent 及其模型' },
    fix: runCommand('pchat brain config --help'),
    async judge({ site: { home, env }, config }) {
      const agent = await Agent.open(home, await settingsInForce(home, env), env);
      const offered = (await agent.models()).map(({ id }) => id);
      if (agent.modelsError) throw new Error(agent.modelsError);
      const gone = providerIn(config)
        ?.models.filter((id) => !offered.includes(id))
        .join(', ');
      if (gone) return warn({ en: `It no longer offers ${gone}.`, zh: `它已不再提供 ${gone}。` }, UPGRADE);
      const path = await agent.binary();
      return pass({ en: `${path}, ${offered.length} models`, zh: `${path}，${offered.length} 个模型` });
    },
  },
  { ...ABOUT_BRAIN, judge: async () => judgeBrain((await currentStatus()).process) },
  {
    id: 'brain-access',
    title: { en: "OpenClaw has the brain's address and key", zh: 'OpenClaw 持有大脑的地址和密钥' },
    fix: UPGRADE,
    async judge({ config }) {
      const provider = providerIn(config);
      const url = (await currentStatus()).process?.url;
      if (!provider || !url) return provider ? BRAIN_IS_OFF : NOT_SET_UP;
      const { baseUrl, apiKey } = provider;
      if (baseUrl !== url)
        return fail(
          { en: `It has ${baseUrl}, not ${url}.`, zh: `地址是 ${baseUrl}，应为 ${url}。` },
          UPGRADE,
        );
      const headers = { authorization: `Bearer ${apiKey}` };
      const [response] = await once(
        get(`${url}/health`, { headers, agent: false, signal: AbortSignal.timeout(10_000) }),
        'response',
      );
      if (response.resume().statusCode === 200) return pass({ en: 'The key is accepted.', zh: '密钥有效。' });
      return fail({ en: 'The brain refuses its key.', zh: '大脑拒绝了它的密钥。' }, UPGRADE);
    },
  },
];
