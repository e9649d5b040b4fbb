// Words, in Chinese or English, as the selector compares them.
import { topicsOf } from './topics.ts';

const wordsIn = (list: string): Set<string> => new Set(list.split(/\s+/).map(stem));

const FILLER =
  wordsIn(`a an the and or but so if of to in on at by for from with into as is are was were be been do does did
  can could should would will may i me my we us our you your he she they them their it its this that these those
  what which who whom when where why how not no yes now then also just please here there about over per than very
  some any all each every one have has had let need want
  的 了 吗 呢 吧 啊 呀 哦 把 被 给 在 和 与 或 及 并 是 有 就 都 也 还 再 先 请 帮 我 你 他 她 它 这 那 个 一 下 到 从 对 按
  要 能 会 很 挺 不 我们 你们 帮我 这个 那个 一个 一下 一份 一张 一条 一点 一些 什么 怎么 如何 可以 需要 然后 以后 现在
  马上 时候 用于 进行`);

/** They occur in any task, so they count for nothing. */
const COMMON =
  wordsIn(`use make create build write add change update fix keep get set run work help check new file code
  project task thing step user agent page data back pull request string interface bug answer
  文件 代码 项目 任务 用户 页面 数据 生成 修改 新建 创建 编写 修复 更新 添加 维护 使用 查询 环境 问题 内容`);

/** They have an everyday meaning too, so one alone makes no match. */
const AMBIGUOUS =
  wordsIn(`table column index tag version style production log key branch model view form order roll
  版本 标签 生产 日志 模型 分支`);

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
const HAN = /^\p{Script=Han}+$/u;

/** Rough, but the same on both sides: `migrations`, `migrate` and `migrating` all give `migrat`. */
function stem(word: string): string {
  if (!/^[a-z]{4,}$/.test(word)) return word;
  return word
    .replace(/ies$/, 'y')
    .replace(/(?<![su])s$/, '')
    .replace(/(?<=.{3})(ing|ed|ment|(?<=at)ion|e)$/, '');
}

/** The words that carry meaning, and their topics. The segmenter splits a term that it does not know, so pairs count too. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  let previous = '';
  const plain = text.normalize('NFKC').toLowerCase();
  for (const { segment, isWordLike } of segmenter.segment(plain.replace(/[_./]/g, ' '))) {
    const word = stem(segment.replace(/['’]\w+$/, ''));
    const counts = isWordLike && !FILLER.has(word) && !/^\d+$/.test(word);
    if (counts && word.length > 1) terms.push(word);
    const isHan = counts && HAN.test(word);
    if (isHan && previous && (word.length === 1 || previous.length === 1))
      terms.push(`${previous.at(-1)}${word.at(0)}`);
    previous = isHan ? word : '';
  }
  return [...terms, ...topicsOf(plain)];
}

export function isCommon(term: string): boolean {
  return COMMON.has(term);
}

export function isAmbiguous(term: string): boolean {
  return AMBIGUOUS.has(term);
}

export function wordCount(text: string): number {
  return [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike).length;
}
