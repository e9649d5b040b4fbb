// What the person is told when stored data is damaged or missing.
import type { Localized } from '../language.ts';

const NAMED = 3;

const BACKUP = {
  en: 'If you have a backup, see "pchat restore --help".',
  zh: '如有备份，请参阅“pchat restore --help”。',
};

function keptIn(copy: string | undefined): Localized {
  return copy
    ? { en: ` What was there is kept in ${copy}`, zh: `原有内容保留在 ${copy}` }
    : { en: '', zh: '' };
}

function some(paths: string[]): Localized {
  const [named, more] = [paths.slice(0, NAMED), paths.length - NAMED];
  return {
    en: named.join(', ') + (more > 0 ? ` and ${more} more` : ''),
    zh: named.join('、') + (more > 0 ? ` 及另外 ${more} 个` : ''),
  };
}

export const LOSSES = {
  repaired: (file: string, copy?: string): Localized => ({
    en: `${file} was ${copy ? 'damaged' : 'missing or empty'}, and has been repaired. Nothing was lost.${keptIn(copy).en}`,
    zh: `${file} ${copy ? '已损坏' : '丢失或为空'}，现已修复，没有丢失数据。${keptIn(copy).zh}`,
  }),
  state: (file: string, copy?: string): Localized => ({
    en: `${file} was ${copy ? 'damaged or cut short' : 'missing or empty'}, so messages, chats or changes to them may be lost. Chats and triggers are paused until you resume them. ${BACKUP.en}${keptIn(copy).en}`,
    zh: `${file} ${copy ? '已损坏或不完整' : '丢失或为空'}，部分消息、对话或改动可能已丢失。对话和触发器已暂停，等你手动继续。${BACKUP.zh}${keptIn(copy).zh}`,
  }),
  records: (copy: string): Localized => ({
    en: `Some stored data could not be read. It is kept in ${copy}`,
    zh: `部分已存数据无法读取，原样保留在 ${copy}`,
  }),
  history: (files: string[]): Localized => ({
    en: `Some history is lost. Missing, cut short or damaged: ${some(files).en}. ${BACKUP.en}`,
    zh: `部分历史记录已丢失。以下文件缺失、不完整或已损坏：${some(files).zh}。${BACKUP.zh}`,
  }),
  attachments: (files: string[]): Localized => ({
    en: `An image or the full text of a message is lost. Missing or damaged: ${some(files).en}. ${BACKUP.en}`,
    zh: `消息的图片或完整文字已丢失。以下文件缺失或已损坏：${some(files).zh}。${BACKUP.zh}`,
  }),
  removed: (folder: string): Localized => ({
    en: `Files were removed from ${folder} while the hub was running. It has written its chats, queues and settings there again.`,
    zh: `Hub 运行期间，${folder} 里的文件被移除了。对话、队列和设置已重新写入。`,
  }),
  putBack: (names: string[]): Localized => ({
    en: `The stored data had lost safety settings that you chose. They are back in force: ${some(names).en}.`,
    zh: `已存数据里丢失了你选定的安全设置，现已恢复生效：${some(names).zh}。`,
  }),
  settingsUnknown: {
    en: 'Your settings may be among what was lost, so requireKey is on and sessionAutoContinue is off. Check them, and your budgets, with "pchat config".',
    zh: '你的设置可能也已丢失，因此已开启 requireKey 并关闭 sessionAutoContinue。请用“pchat config”检查这些设置和预算。',
  },
  recoveredTitle: { en: 'Recovered chat', zh: '找回的对话' },
};
