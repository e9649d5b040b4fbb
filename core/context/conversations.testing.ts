// Model-labelled conversations, written before the selector. Each turn is a message of the person's, then
// the playbooks that should be in the working set after it. One marked `!` is about configuration: it
// should be opened for that message, and not stay.

/** Name, then description, as a project that works in both languages might write them. */
export const SHELF = {
  'data-report':
    'Build statistics reports and charts from the data warehouse. 查询数据，生成统计报表、月报和图表',
  'db-migration':
    'Change the database schema with a migration: tables, columns, indexes. 数据库迁移：建表、加字段、加索引',
  release: 'Publish a release: bump the version, write the changelog, tag. 发布新版本、写更新日志、打标签',
  'ui-components': 'Use when building React components, styles or page layout. 编写前端组件、样式和页面布局',
  'unit-tests': 'Write unit tests and fix flaky tests with Vitest. 编写单元测试、修复不稳定的测试',
  translation: 'Translate interface strings and keep locale files in step. 翻译界面文案，维护多语言文件',
  'code-review': 'Review a pull request for bugs and readability. 代码评审，审查 PR',
  deploy: 'Deploy to staging or production with Docker, and roll back. 部署到预发或生产环境，回滚',
  'edit-rules':
    "Create or change the agent's rules, skills and settings. 新建或修改操作规则、技能和 Agent 配置",
};

export const CONVERSATIONS: Record<string, [string, string][]> = {
  'zh: a report, then as HTML': [
    ['做一份各部门人数的月报', 'data-report'],
    ['生成html格式', 'data-report'],
  ],
  'zh: a migration goes on': [
    ['给订单表加一个退款时间字段', 'db-migration'],
    ['继续', 'db-migration'],
  ],
  'zh: a release is confirmed': [
    ['准备发布 2.3 版本', 'release'],
    ['确认', 'release'],
  ],
  'zh: an old mention of 规则': [
    ['我们公司的报销规则挺复杂的', ''],
    ['张三是哪天入职的？', ''],
  ],
  'zh: rules are changed, then a question': [
    ['把操作规则改一下，以后都用中文回答', '!edit-rules'],
    ['明天上海天气怎么样', ''],
  ],
  'zh: rules do not come back with 继续': [
    ['新建一条规则：提交前先跑 lint', '!edit-rules'],
    ['继续', ''],
  ],
  'zh: a new task replaces the old': [
    ['统计上季度的销售数据，画成图表', 'data-report'],
    ['把服务部署到预发环境', 'deploy'],
  ],
  'zh: an unrelated question clears it': [
    ['给购物车写单元测试', 'unit-tests'],
    ['公司附近有什么好吃的餐厅', ''],
  ],
  'zh: several short answers': [
    ['把设置页的文案翻译成日语', 'translation'],
    ['好的', 'translation'],
    ['可以，就这样', 'translation'],
  ],
  'zh: a tweak to a component': [
    ['做一个日期选择组件', 'ui-components'],
    ['颜色再深一点', 'ui-components'],
  ],
  'zh: 规则 inside another task': [
    ['给折扣规则补上单元测试', 'unit-tests'],
    ['接着做', 'unit-tests'],
  ],
  'zh: asking about a rule changes none': [
    ['这个游戏的规则是什么', ''],
    ['帮我评审一下这个 PR', 'code-review'],
  ],
  'zh: export as Excel': [
    ['出一张本月活跃用户的统计报表', 'data-report'],
    ['导出成 Excel', 'data-report'],
  ],
  'zh: roll back': [
    ['线上出问题了，马上回滚', 'deploy'],
    ['再试一次', 'deploy'],
  ],
  'zh: two tasks in one message': [
    ['先给用户表加索引做迁移，再部署到生产环境', 'db-migration deploy'],
    ['继续吧', 'db-migration deploy'],
  ],
  'zh: small talk only': [
    ['你好', ''],
    ['你能做什么', ''],
  ],
  'zh: 继续 with a new task': [
    ['写更新日志', 'release'],
    ['继续把登录页的样式和布局调好', 'ui-components'],
  ],
  'zh: a cleared set does not return': [
    ['生成销售月报', 'data-report'],
    ['李四的工位在几楼', ''],
    ['继续', ''],
  ],
  'zh: a choice': [
    ['数据库要新建一张优惠券表', 'db-migration'],
    ['用第二个方案', 'db-migration'],
  ],
  'zh: a skill is changed in mid-task': [
    ['审查一下这次提交的代码', 'code-review'],
    ['修改技能配置，让回答更简短', '!edit-rules'],
    ['二分查找的复杂度是多少', ''],
  ],
  'zh: it still fails': [
    ['这个测试时好时坏，很不稳定，修一下', 'unit-tests'],
    ['还是不行', 'unit-tests'],
  ],
  'zh: a general question with a common word': [['这个文件是谁写的', '']],
  'zh: more of the same subject': [
    ['做一份华东区销售额的报表', 'data-report'],
    ['华南区的销售额也加上', 'data-report'],
  ],
  'zh: a business rule is not ours': [
    ['修改运费的计算规则，满 99 包邮', ''],
    ['继续', ''],
  ],

  'en: a report, then as HTML': [
    ['Make a report of headcount by department', 'data-report'],
    ['as HTML', 'data-report'],
  ],
  'en: a migration goes on': [
    ['Add a refunded_at column to the orders table', 'db-migration'],
    ['continue', 'db-migration'],
  ],
  'en: a release is confirmed': [
    ['Cut the 2.3 release', 'release'],
    ['Yes, go ahead', 'release'],
  ],
  'en: an old mention of rules': [
    ['The rules of cricket confuse me', ''],
    ['When did our designer join the company?', ''],
  ],
  'en: rules are changed, then a question': [
    ['Change your rules so that you always answer briefly', '!edit-rules'],
    ['What is the capital of Peru?', ''],
  ],
  'en: rules do not come back with continue': [
    ['Create a rule that forbids default exports', '!edit-rules'],
    ['ok', ''],
  ],
  'en: a new task replaces the old': [
    ['Chart our weekly signups', 'data-report'],
    ['Now deploy the API to staging', 'deploy'],
  ],
  'en: an unrelated question clears it': [
    ['Write unit tests for the cart', 'unit-tests'],
    ['Who wrote Pride and Prejudice?', ''],
  ],
  'en: several short answers': [
    ['Translate the settings page into German', 'translation'],
    ['Looks good', 'translation'],
    ['keep going', 'translation'],
  ],
  'en: a tweak to a component': [
    ['Build a date picker component', 'ui-components'],
    ['Make it a bit darker', 'ui-components'],
  ],
  'en: rules inside another task': [
    ['Add tests for the discount rules', 'unit-tests'],
    ['proceed', 'unit-tests'],
  ],
  'en: a review': [
    ['Can you review pull request 412?', 'code-review'],
    ['Fix those please', 'code-review'],
  ],
  'en: export as PDF': [
    ['I need statistics on churn for last quarter', 'data-report'],
    ['Export that to PDF', 'data-report'],
  ],
  'en: roll back': [
    ['Production is down, roll back now', 'deploy'],
    ['try again', 'deploy'],
  ],
  'en: two tasks in one message': [
    ['Write the migration for the new index, then deploy it to production', 'db-migration deploy'],
    ['go on', 'db-migration deploy'],
  ],
  'en: small talk only': [
    ['Good morning', ''],
    ['How does a hash map work?', ''],
  ],
  'en: continue with a new task': [
    ['Update the changelog', 'release'],
    ['Continue with the React components for the login page', 'ui-components'],
  ],
  'en: a cleared set does not return': [
    ['Build the monthly sales report', 'data-report'],
    ['Where is the office printer?', ''],
    ['continue', ''],
  ],
  'en: a choice': [
    ['We need a schema for coupons in the database', 'db-migration'],
    ['The second option', 'db-migration'],
  ],
  'en: it still fails': [
    ['The checkout test is flaky', 'unit-tests'],
    ['Still failing', 'unit-tests'],
  ],
  'en: a common word alone': [['Which files did you change?', '']],
  'en: a business rule is not ours': [
    ['Change the shipping rules so orders over 99 ship free', ''],
    ['continue', ''],
  ],
  'en: a long task that starts with yes': [
    ['Deploy to staging', 'deploy'],
    ['Yes. Separately, explain how the Raft consensus algorithm elects a leader', ''],
  ],

  'mixed: Chinese task, English follow-up': [
    ['把首页的 React 组件拆小一些', 'ui-components'],
    ['ok continue', 'ui-components'],
  ],
  'mixed: English task, Chinese follow-up': [
    ['Publish a new version', 'release'],
    ['确认，继续', 'release'],
  ],
  'mixed: named outright': [
    ['按 code-review 的要求看一遍', 'code-review'],
    ['改成 Markdown 格式', 'code-review'],
  ],
};

/** In looser wording. */
export const LOOSE_CONVERSATIONS: [string, string][][] = [
  [
    ['看看上个月每天有多少订单，画个趋势图', 'data-report'],
    ['横轴改成按周', 'data-report'],
  ],
  [
    ['users 表的 email 字段要加唯一索引', 'db-migration'],
    ['行', 'db-migration'],
  ],
  [
    ['可以发版了', 'release'],
    ['嗯嗯', 'release'],
  ],
  [
    ['侧边栏在手机上布局乱了', 'ui-components'],
    ['现在呢', 'ui-components'],
  ],
  [
    ['把报错提示翻译成英文', 'translation'],
    ['顺便问下，Redis 的过期策略有几种', ''],
  ],
  [
    ['上线到生产环境', 'deploy'],
    ['等一下，先别动', 'deploy'],
  ],
  [
    ['之前说的命名规则先不管了', ''],
    ['给支付模块加测试', 'unit-tests'],
  ],
  [
    ['给你加一条规则：不要自动提交', '!edit-rules'],
    ['解释一下闭包', ''],
  ],
  [
    ['帮忙 review 下小王的改动', 'code-review'],
    ['第三条展开说说', 'code-review'],
  ],
  [['这个版本的 Node 支持 fetch 吗', '']],
  [
    ['Plot revenue by month', 'data-report'],
    ['Use a log scale', 'data-report'],
  ],
  [
    ['Drop the legacy_id column', 'db-migration'],
    ['do it', 'db-migration'],
  ],
  [
    ['Time to tag v4 and publish', 'release'],
    ['sounds right', 'release'],
  ],
  [
    ['The sidebar layout breaks on phones', 'ui-components'],
    ['Better, but the gap is too wide', 'ui-components'],
  ],
  [
    ['We are missing French for the checkout strings', 'translation'],
    ['Also Spanish', 'translation'],
  ],
  [
    ['Push the Docker image to staging', 'deploy'],
    ['Summarise this article about bees for me', ''],
  ],
  [
    ['As a rule I prefer tabs', ''],
    ['Cover the parser with tests', 'unit-tests'],
  ],
  [
    ['Add a new skill for writing emails', '!edit-rules'],
    ['Explain closures', ''],
  ],
  [
    ['Have a look at my PR', 'code-review'],
    ['Why is the second one a problem?', 'code-review'],
  ],
  [['Show the options in a table', '']],
  [
    ['帮我统计一下各渠道的转化率', 'data-report'],
    ['去掉测试账号', 'data-report'],
  ],
  [
    ['商品表少一个库存字段', 'db-migration'],
    ['默认值用 0', 'db-migration'],
  ],
  [
    ['打个标签准备发布', 'release'],
    ['就这么办', 'release'],
  ],
  [
    ['按钮的样式和设计稿不一致', 'ui-components'],
    ['圆角太大了', 'ui-components'],
  ],
  [
    ['多语言文件里缺了几条', 'translation'],
    ['周五的会议改到几点了', ''],
  ],
  [
    ['重新部署一下预发', 'deploy'],
    ['好了吗', 'deploy'],
  ],
  [
    ['考勤规则上个月变过', ''],
    ['写一首关于秋天的诗', ''],
  ],
  [
    ['把你的规则里关于注释的那条删掉', '!edit-rules'],
    ['对', ''],
  ],
  [
    ['这几个用例老是随机挂', 'unit-tests'],
    ['多跑几遍', 'unit-tests'],
  ],
  [['生产力工具有什么推荐', '']],
  [
    ['I want a chart of support tickets per week', 'data-report'],
    ['Only the last six months', 'data-report'],
  ],
  [
    ['The invoices table needs an index on due_date', 'db-migration'],
    ['Run it', 'db-migration'],
  ],
  [
    ['Bump the version for a patch', 'release'],
    ['Perfect', 'release'],
  ],
  [
    ['The modal styles are off in dark mode', 'ui-components'],
    ['The border is too faint', 'ui-components'],
  ],
  [
    ['Add a Korean locale', 'translation'],
    ['Draft an email to my landlord about the heating', ''],
  ],
  [
    ['Get this onto the live servers', 'deploy'],
    ['Wait', 'deploy'],
  ],
  [
    ['Our style guide has too many rules', ''],
    ['What time is it in Tokyo?', ''],
  ],
  [
    ['Update the project rules to require semicolons', '!edit-rules'],
    ['thanks', ''],
  ],
  [
    ['Review the auth changes before I merge', 'code-review'],
    ['Anything else?', 'code-review'],
  ],
  [['Is there a tag for inline code in HTML?', '']],
];
