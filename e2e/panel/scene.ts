import { Project } from '../support/project.ts';

const DIFF = '```diff\n- setReady(true);\n+ await quote.refresh();\n+ setReady(true);\n```';

const WORDS = {
  en: {
    titles: [
      'Fix the flaky checkout test',
      'Migrate the orders table',
      'Finish the API docs',
      'Shepherd PR 482',
      'Speed up the home page',
      'Rate-limit logins',
    ],
    order: 'Start with checkout.spec.ts, and leave the assertions alone.',
    rounds: ['It fails in 3 of 20 runs.', 'Traced one failing run.', 'Read the submit handler.'],
    fix: `**The button was enabled before the quote came back.** It now waits for it.\n\n${DIFF}\n\n| \`checkout.spec.ts\` | runs | failures |\n|---|--:|--:|\n| before | 20 | 3 |\n| after | 20 | 0 |`,
    next: 'Fix address.spec.ts the same way',
    question: 'Delete the 21 old migration files?',
    options: ['Delete them', 'Keep them'],
    docs: '14 of 22 routes are written up.',
    queued: ['Use curl in the examples.', 'Then add the error codes.', 'And link it from the README.'],
    blocked: 'CI needs a secret that I do not have.',
    done: 'Five tries a minute, with tests.',
    cart: ['Fix the cart total', 'The total counts quantities, in cents.'],
  },
  zh: {
    titles: [
      '修复结算页的不稳定测试',
      '订单表迁移',
      '补全 API 文档',
      '跟进 PR 482',
      '首页性能优化',
      '登录限流',
    ],
    order: '先处理 checkout.spec.ts，不要改断言。',
    rounds: ['跑 20 次会失败 3 次。', '追踪了一次失败的运行。', '读完了提交逻辑。'],
    fix: `**报价还没返回，按钮就已经可以点了。**现在会等报价返回再启用。\n\n${DIFF}\n\n| \`checkout.spec.ts\` | 运行 | 失败 |\n|---|--:|--:|\n| 修复前 | 20 | 3 |\n| 修复后 | 20 | 0 |`,
    next: '用同样的方法修复 address.spec.ts',
    question: '要删除 21 个旧迁移文件吗？',
    options: ['删除', '保留'],
    docs: '22 个接口已写完 14 个。',
    queued: ['示例都用 curl。', '然后补上错误码。', '再从 README 链接过去。'],
    blocked: 'CI 需要一个我没有的密钥。',
    done: '每分钟限 5 次，测试已补齐。',
    cart: ['修好购物车总价', '总价已按分计算，并计入了数量。'],
  },
};

const PLACES = [
  ['cursor-vscode', 'shop-web'],
  ['claude-code', 'orders'],
  ['codex-mcp-client', 'docs'],
  ['claude-code', 'shop-web'],
  ['Visual Studio Code', 'landing'],
  ['codex-mcp-client', 'api'],
];

/** Six scripted agents, each in another state. Returns their tokens by state. */
export async function stageScene(hub, language) {
  const words = WORDS[language];
  await hub.post('/api/settings', { language, sessionAutoContinue: true, autoContinueDelayMs: 0 });
  const agents = [];
  for (const [index, [client, project]] of PLACES.entries()) {
    agents.push(await hub.agent(words.titles[index], { client, workspace: `/code/${project}` }));
  }
  const [auto, question, working, blocked, off, done] = agents;

  await hub.reply(auto.token, words.order);
  await auto.call('wait_for_user_input', {});
  for (const report of words.rounds) await auto.report(report);
  await hub.post('/api/session/config', { token: auto.token, autoContinueDelayMs: 240_000 });
  auto.report(words.fix, { nextStep: words.next });

  question.report(words.question, { options: words.options });
  await hub.post('/api/session/config', { token: working.token, continueMode: 'optimize' });
  await working.report(words.docs);
  for (const text of words.queued) await hub.reply(working.token, text);
  blocked.report(words.blocked, { status: 'blocked' });
  await hub.post('/api/session/config', { token: done.token, continueMode: 'turbo' });
  done.report(words.done, { status: 'done' });
  await off.leave();
  for (const { token } of [auto, question, blocked, done]) await hub.untilWaiting(token);
  await hub.until(off.token, ({ badge }) => badge === 'off');

  const byState = Object.entries({ auto, question, working, blocked, off, done });
  return Object.fromEntries(byState.map(([state, { token }]) => [state, token]));
}

export const SHOP = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/cart.js': `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}
`,
  'test/cart.test.js': `import assert from 'node:assert';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('an empty cart is free', () => assert.equal(total([]), 0));
test('quantities count', () => assert.equal(total([{ price: 0.1, quantity: 3 }]), 0.3));
`,
};

export const FIX = {
  'src/cart.js': `import { toCents } from './money.js';

export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += toCents(item.price) * item.quantity;
  }
  return sum / 100;
}
`,
  'src/money.js': 'export const toCents = (price) => Math.round(price * 100);\n',
};

/** A chat that has changed its project, and is done. Returns its token. */
export async function stageChanges(hub, language) {
  const [title, report] = WORDS[language].cart;
  const project = new Project(hub.makeFolder('code/my-app'), SHOP).commit();
  const agent = await hub.agent(title, { workspace: project.root });
  await hub.get('/api/changes', { token: agent.token });
  project.write(FIX);
  agent.report(report, { status: 'done' });
  await hub.untilWaiting(agent.token);
  return agent.token;
}
