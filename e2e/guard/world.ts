// What the fuzzed requests may refer to. All of it is inside the scratch home, or is the test's own mock.
import { join } from 'node:path';
import { png } from '../support/images.ts';
import { addTrigger } from '../triggers/support.ts';

const CONVERSATION = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';
const IMAGE = png(2, 2).toString('base64');

/** Every field that is run, opened, contacted, bound or waited for, with the only values that it gets. */
export function pinnedValues(home, project, mockUrl, routePath) {
  const commands = ['true', 'false', 'echo 7'];
  const lost = [join(home.root, 'missing'), join(home.root, 'a\0b'), join(home.root, 'x'.repeat(300))];
  const folders = [project, project, project, home.standIn, ...lost];
  const program = [home.standIn, join(home.root, 'missing')];
  const optional = (values) => [...values, undefined];
  const typed = { text: optional(commands), data: commands, keys: [[], ['Enter'], ['no such key']] };
  return {
    ...{
      command: commands,
      cmd: [...commands, ''],
      setup: optional(commands),
      verify: [['true'], ['false']],
    },
    ...{ shell: ['sh'], binary: program, agentPath: program, mcpServers: [undefined] },
    ...{ folder: folders, cwd: folders, fallbackCwd: optional(folders), workspace: optional(folders) },
    ...{ project: folders },
    ...{ projects: [[], ...folders.map((folder) => [folder])], filesFolder: optional(folders) },
    ...{ path: [...folders, join(project, 'todo.md')], transcriptPath: optional(folders) },
    ...{ url: [mockUrl, `${mockUrl}/refuses`], apiUrl: [mockUrl], host: ['127.0.0.1'], port: [0] },
    uri: [`${mockUrl.replace('http', 'mongodb')}/pchat?directConnection=true`, 'mongodb://', null],
    ...{ holdMs: [0, 5], timeoutMs: [0, 1, 20] },
    ...(routePath.startsWith('/api/terminals/') && typed),
  };
}

/** Fresh things for one route to act on, since the route before it may have ended or removed its own. */
export async function knownValues(home, project, mockUrl, routePath) {
  await home.post('/api/settings', { requireKey: false, sessionAutoContinue: false });
  const { token } = (await home.post('/api/session/create', { title: 'A plan', workspace: project })).session;
  const ids = ['first', 'second'];
  for (const id of ids)
    await home.reply(token, 'Zq', { id, images: [{ mimeType: 'image/png', data: IMAGE }] });
  const [{ images }] = await home.messages(token);
  const known = {
    ...{ token: [token], tokens: [token], id: ids, ids, before: [...ids, '1'], file: [images[0].file] },
    ...{ composerId: [CONVERSATION], conversationId: [CONVERSATION], client: ['cursor', 'claude', 'codex'] },
    ...{ mimeType: ['image/png'], data: [IMAGE, IMAGE.slice(0, 30)], pattern: ['(\\d+)'], query: ['zq'] },
    ...{ clients: ['cursor', 'codex', 'gemini'], toolsets: ['terminal'], protect: ['*.md'], allow: ['**'] },
    ...{ repo: ['acme/shop'], channel: ['C01'], thread: ['1.2'], cron: ['0 9 * * *', '0 0 31 2 *'] },
    ...{ timeZone: ['Asia/Shanghai'], proxy: ['off', 'system'], allowedOrigins: ['https://a.example'] },
  };
  if (routePath.startsWith('/api/triggers')) known.id = [await addTrigger(home, { token })];
  if (/^\/api\/(alerts|channels)/.test(routePath)) {
    for (const { id } of (await home.get('/api/alerts')).channels)
      await home.post('/api/alerts/remove', { id });
    known.id = [(await home.post('/api/alerts', { service: 'ntfy', url: mockUrl })).id];
  }
  if (routePath.startsWith('/api/terminals/')) {
    await home.post('/api/terminals/close-all');
    await home.post('/api/terminals/create', { name: 'open', shell: 'sh', cwd: project, token });
    known.name = routePath.endsWith('/create') ? ['open', 'new', 'newer'] : ['open'];
  }
  return known;
}
