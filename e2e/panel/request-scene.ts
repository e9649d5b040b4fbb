import { randomUUID } from 'node:crypto';
import { ask, COMMAND } from '../support/asking.ts';

const WORDS = {
  en: {
    titles: ['Upgrade the payment SDK', 'Add a search index'],
    question: 'Where should the index live?',
    options: [
      { label: 'Postgres', description: 'No new service' },
      { label: 'Meilisearch', description: 'Forgives typos' },
    ],
    plan: '## Search index\n1. Add a `tsvector` column\n2. Fill it in batches',
  },
  zh: {
    titles: ['升级支付 SDK', '添加搜索索引'],
    question: '索引放在哪里？',
    options: [
      { label: 'Postgres', description: '不用新增服务' },
      { label: 'Meilisearch', description: '能容忍错别字' },
    ],
    plan: '## 搜索索引\n1. 添加 `tsvector` 列\n2. 分批填充',
  },
};

const PATCH =
  '--- src/pay.ts\n+++ src/pay.ts\n@@ -4,2 +4,2 @@\n const order = await load(id);\n-await charges.create(order);\n+await intents.create(order);';

/** Two chats, with a request of each kind. Returns the token of the one that asks to run a command. */
export async function stageRequests(hub, language) {
  const { titles, question, options, plan } = WORDS[language];
  const [first, second, workspace] = [randomUUID(), randomUUID(), '/code/shop-web'];
  const { token } = await hub.agent(titles[0], { composerId: first, workspace });
  await hub.agent(titles[1], { composerId: second, workspace });
  for (const [conversationId, asked] of [
    [
      first,
      { ...COMMAND, detail: 'npm install stripe@18 && npm test -- src/pay', always: 'Bash(npm install:*)' },
    ],
    [second, { ...COMMAND, tool: 'Edit', format: 'diff', summary: 'src/pay.ts', detail: PATCH }],
    [
      second,
      { kind: 'question', tool: 'Ask', format: 'json', detail: '', questions: [{ question, options }] },
    ],
    [second, { kind: 'plan', tool: 'Plan', format: 'markdown', detail: plan, canAnswer: false }],
  ])
    await ask(hub, conversationId, asked, { workspace });
  return token;
}
