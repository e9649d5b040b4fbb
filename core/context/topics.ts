// Common kinds of work, each with the ways that people name it. A message and a playbook that share a topic
// need share no word, nor even a language. A word with a second meaning, such as "tag", counts only in a phrase.

const TOPICS: Record<string, RegExp[]> = {
  test: [
    /\b(tests|specs?|(unit|integration|e2e|regression|failing) test|test (suite|cases?)|flaky|coverage|vitest|jest|pytest)\b/,
    /(单元|集成|回归|端到端)测试|单测|用例|覆盖率|[写加补跑修].{0,5}测试|测试.{0,4}(挂|失败|不过|报错|红)/,
  ],
  deploy: [
    /\b((re)?deploy\w*|roll(ing|ed)? (\w+ )?(back|out)|rollback|rollout|go live|live (site|servers?)|(to|on|onto) (prod|production|staging))\b/,
    /部署|上线|回滚|灰度|[发推上]到?(线上|预发|生产环境)/,
  ],
  release: [
    /\b(releas\w+|changelog|semver|publish\w*|bump\w* (\w+ )?version|version bump|(new|patch|minor|major) version|tag v?\d)/,
    /发版|发布|更新日志|版本号|新版本|打个? ?(tag|标签)|发个?.{0,6}版/,
  ],
  schema: [
    /\b(migrations?|schema|(foreign|primary) key|(add|drop|rename|new|needs?)\b.{0,30}\b(column|index))\b/,
    /数据库迁移|表结构|[建加].{0,6}张.{0,6}表|建表|[加删改少缺建].{0,8}(字段|索引)|外键|主键/,
  ],
  report: [
    /\b(charts?|graphs?|plot|dashboards?|statistics|stats|breakdown|histogram|trends?)\b/,
    /报表|图表|统计|[日周月季年]报|看板|(趋势|柱状|折线|饼)图/,
  ],
  interface: [
    /\b(css|ui|react|vue|components?|layout|styling|styles|front-?end|responsive|modal|dropdown|sidebar|navbar|tooltip|buttons?)\b/,
    /前端|组件|样式|布局|按钮|弹窗|侧边栏|导航栏|下拉/,
  ],
  translation: [
    /\b(translat\w+|locali[sz]\w+|locales?|i18n|l10n)\b/,
    /翻译|[翻译]成|多语言|国际化|本地化|语言包|汉化/,
  ],
  review: [/\b(review\w*|look over|pull request|merge request|pr|mr)\b/, /评审|审查|审核代码|走查|合并请求/],
  commit: [
    /\b(commit messages?|rebase|cherry-pick|squash|merge conflicts?)\b/,
    /提交(信息|说明|规范)|变基|合并冲突/,
  ],
  documentation: [/\b(docs|document\w*|readme|docstrings?|jsdoc)\b/, /文档|使用说明|注释/],
  security: [/\b(security|vulnerab\w+|cve|xss|csrf|injection|exploit\w*)\b/, /安全|漏洞|注入|越权/],
  performance: [
    /\b(performance|slow\w*|latency|profiling|speed (\w+ )?up|faster|memory leak|bottlenecks?)\b/,
    /性能|[太很好变]慢|卡顿|耗时|提速|内存泄[漏露]/,
  ],
  dependencies: [/\b(dependenc\w+|deps|lockfile|outdated packages?)\b/, /依赖|升级.{0,6}[包库]/],
  pipeline: [/\b(ci|pipelines?|github actions|jenkins)\b/, /流水线|持续集成/],
  api: [/\b(endpoints?|openapi|swagger|graphql|rest api)\b/, /接口/],
  debugging: [/\b(debug\w*|crash\w*|stack ?trace|root cause)\b/, /调试|排查|崩溃|闪退/],
  refactoring: [/\b(refactor\w*|restructur\w+|dead code)\b/, /重构/],
  accessibility: [/\b(accessib\w+|a11y|screen readers?|aria|wcag)\b/, /无障碍|读屏/],
};

/** The topics in lower-case text, as terms that no word can equal. */
export function topicsOf(text: string): string[] {
  return Object.entries(TOPICS).flatMap(([name, patterns]) =>
    patterns.some((pattern) => pattern.test(text)) ? `#${name}` : [],
  );
}

export function isTopic(term: string): boolean {
  return term.startsWith('#');
}
