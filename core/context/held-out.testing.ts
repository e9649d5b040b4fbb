// Model-labelled once the selector was finished, and before it was run on them. It is never tuned on these:
// whoever does so must write new ones. The form is that of conversations.testing.ts.

/** For the playbooks of `SHELF`. */
export const HELD_OUT: [string, string][][] = [
  [
    ['拉一下这周各门店的销量，按城市汇总成表格和图', 'data-report'],
    ['把退货的也算进去', 'data-report'],
  ],
  [
    ['会员表的手机号字段长度不够，改成 20', 'db-migration'],
    ['老数据不用动', 'db-migration'],
  ],
  [
    ['改动都合进去了，出个 3.1 的正式版本吧', 'release'],
    ['日期写今天', 'release'],
  ],
  [
    ['购物车页面在小屏上按钮被挤到下一行了', 'ui-components'],
    ['间距还是不对', 'ui-components'],
  ],
  [
    ['新加的几句提示还没有日文翻译', 'translation'],
    ['下午三点提醒我开会', ''],
  ],
  [
    ['把修复先发到预发让测试同学看看', 'deploy'],
    ['日志里有报错吗', 'deploy'],
  ],
  [
    ['公司的请假规则今年改过了', ''],
    ['番茄炒蛋怎么做', ''],
  ],
  [
    ['在你的规则里加上：变量名一律用英文', '!edit-rules'],
    ['好', ''],
  ],
  [
    ['日期工具函数一个单测都没有', 'unit-tests'],
    ['闰年的情况也要考虑', 'unit-tests'],
  ],
  [
    ['小李提的那个 PR 你帮忙过一遍', 'code-review'],
    ['给我讲讲 TCP 三次握手', ''],
  ],
  [
    ['Finance wants a monthly report of refunds by region', 'data-report'],
    ['Sort by amount, biggest first', 'data-report'],
  ],
  [
    ['We need to store a nickname for each user in the database', 'db-migration'],
    ['Make it nullable', 'db-migration'],
  ],
  [
    ["Everything is merged, let's ship 5.0 and write up the changelog", 'release'],
    ['Mention the breaking change at the top', 'release'],
  ],
  [
    ['The dropdown in the header overlaps the search box', 'ui-components'],
    ['Did that fix Safari as well?', 'ui-components'],
  ],
  [
    ['The onboarding screens are still English in the Italian locale', 'translation'],
    ['Recommend a good book on sleep', ''],
  ],
  [
    ['Put the hotfix on staging', 'deploy'],
    ['Looks healthy, now production', 'deploy'],
  ],
  [
    ['The parking rules in our building are absurd', ''],
    ['How far is the moon?', ''],
  ],
  [
    ['Edit your rules so that you ask before deleting files', '!edit-rules'],
    ['great', ''],
  ],
  [
    ['The login test fails about one run in ten', 'unit-tests'],
    ['Try it fifty times to be sure', 'unit-tests'],
  ],
  [['Who writes the weekly column in that newspaper?', '']],
];

/** Another project's playbooks, most of them described in one language only. */
export const OTHER_SHELF = {
  'api-endpoints': 'Add or change a REST endpoint: route, validation, OpenAPI entry',
  'security-audit': 'Look for vulnerabilities such as injection, XSS and leaked secrets',
  'perf-tuning': 'Profile slow pages and queries, and speed them up',
  'write-docs': 'Write or update the README and the user guide',
  billing: 'Work on Stripe subscriptions, invoices and refunds. 订阅、发票和退款',
  'email-templates': 'Edit transactional email templates. 修改邮件模板',
  'upgrade-deps': '升级第三方依赖，处理不兼容的改动',
  oncall: '处理线上告警和故障，写事故复盘',
};

export const HELD_OUT_ON_OTHER_SHELF: [string, string][][] = [
  [
    ['加一个按手机号查订单的接口', 'api-endpoints'],
    ['要支持分页', 'api-endpoints'],
  ],
  [
    ['看看登录这块有没有安全隐患', 'security-audit'],
    ['第一个问题严重吗', 'security-audit'],
  ],
  [
    ['首页打开要五六秒，太慢了', 'perf-tuning'],
    ['先加缓存试试', 'perf-tuning'],
  ],
  [
    ['安装步骤变了，文档同步一下', 'write-docs'],
    ['北京到杭州高铁要多久', ''],
  ],
  [
    ['有用户反馈退款一直没到账', 'billing'],
    ['订单号是 88213', 'billing'],
  ],
  [
    ['注册成功那封邮件的措辞改得亲切些', 'email-templates'],
    ['标题也改一下', 'email-templates'],
  ],
  [
    ['把 lodash 和 axios 升级到最新', 'upgrade-deps'],
    ['嗯，继续', 'upgrade-deps'],
  ],
  [
    ['昨晚的故障写个复盘', 'oncall'],
    ['时间线再细一点', 'oncall'],
  ],
  [['周末爬山要注意哪些安全问题', '']],
  [
    ['发票抬头要支持公司名称', 'billing'],
    ['列表接口再加一个状态参数', 'api-endpoints'],
  ],
  [
    ['Expose a route that returns the current user’s teams', 'api-endpoints'],
    ['Return 404 if there are none', 'api-endpoints'],
  ],
  [
    ['Could someone inject SQL through the search form?', 'security-audit'],
    ['Fix it then', 'security-audit'],
  ],
  [
    ['The orders query takes eight seconds, profile it', 'perf-tuning'],
    ['What about the count query?', 'perf-tuning'],
  ],
  [
    ['The README still describes the old flags', 'write-docs'],
    ['Shorter, please', 'write-docs'],
  ],
  [
    ['Customers on annual subscriptions were charged twice', 'billing'],
    ['Plan a weekend in Lisbon for me', ''],
  ],
  [
    ['The password reset email has a broken logo', 'email-templates'],
    ['Send me a preview', 'email-templates'],
  ],
  [
    ['Our dependencies are a year out of date', 'upgrade-deps'],
    ['Leave the major versions for now', 'upgrade-deps'],
  ],
  [
    ['We got paged at 3 am, write the postmortem', 'oncall'],
    ['Add a section on what went well', 'oncall'],
  ],
  [
    ['Rename the variable tmp to total', ''],
    ['thanks', ''],
  ],
  [['What is the speed of light?', '']],
];
