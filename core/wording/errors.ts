// What a person reads of a failure. Scripts and agents get its code and its English message.
import { ApiError, codeOf, messageOf } from '../errors.ts';
import type { Language, Localized } from '../language.ts';
import { LIMITS } from '../limits.ts';

/** A refusal that is worded in every language where it is thrown. Over HTTP only its English travels. */
export class WordedError extends ApiError {
  readonly words: Localized;

  constructor(status: number, code: string, words: Localized) {
    super(status, code, words.en);
    this.words = words;
  }
}

/** By code, for a message that says no more than this. */
const WHOLE_IN_CHINESE = new Map(
  Object.entries({
    bad_signature: '签名缺失，或与请求内容不符。',
    channel_unknown: '这个提醒渠道已不存在。',
    chat_unknown: '这个对话已关闭，或已经加入。',
    disk_full: '磁盘已满，内容没有保存。请清理空间后重试。',
    draft_unknown: '这份草稿已不存在。',
    empty_message: '消息里要有文字或图片。',
    has_goal: '较晚的对话有目标或需求清单，请先取消。',
    image_too_large: `每张图片不能超过 ${LIMITS.imageBytes / 2 ** 20} MiB。`,
    images_full: '图片空间已满，消息没有发出。请删除旧对话，或在“设置 → 存储”中调高上限。',
    internal: 'Hub 出错了，详情见日志。',
    no_conflict: '这个对话的绑定冲突已经解决。',
    no_goal: '这个对话没有进行中的目标。',
    no_workspace: '这个对话没有工作区。',
    not_queued: '这条消息已不在队列里，可能已经发出。',
    not_yours: '只能编辑你自己的消息。',
    queue_full: `队列已满（${LIMITS.queuedMessages} 条），请先撤回一些消息。`,
    run_not_over: '这个对话的后台运行还没有停止。请先结束对话，稍后再试。',
    session_ended: '这个对话已经结束。',
    session_in_use: 'Agent 还在等待或工作，这个对话不能归档。',
    session_live: '这个对话还没有结束，请先结束或归档。',
    shepherded: '这个对话属于一个 PR 看护，请先移除看护。',
    stopping: 'Hub 正在停止。',
    text_too_large: `文字不能超过 ${LIMITS.textBytes / 2 ** 20} MiB。`,
    browser_unknown: '没有这个 ID 的已登录浏览器，“pchat browser list”可以查看。',
    ticket_spent: '这个链接已用过或已过期，请重新运行“pchat open”。',
    token_unknown: '没有对话使用这个 token，请检查它是否完整。',
    too_many_images: `一条消息最多带 ${LIMITS.imagesPerMessage} 张图片。`,
  }),
);

/** By code, for a message that names a field, a path or a cause, and so still follows in English. */
const GIST_IN_CHINESE = new Map(
  Object.entries({
    alert_failed: '提醒没有发出',
    bad_checklist: '这个文件不能用作需求清单',
    bad_project: '这不是可用的项目文件夹',
    body_too_large: '内容太大',
    cannot_listen: '无法使用这个端口',
    cannot_run: '无法启动运行',
    floor_not_found: '验收命令的输出里找不到这个数字',
    git_failed: 'git 命令失败',
    has_shepherd: '这个 PR 已经有看护',
    invalid_input: '输入有误',
    invalid_port: 'PCHAT_PORT 必须是 0 到 65535 之间的数字',
    mode_unknown: '找不到这个模式',
    newer_format: '数据由更新的版本写入，请先升级',
    no_snapshot: '无法在这里保护路径',
    no_such_folder: '找不到这个文件夹',
    no_such_shell: '找不到这个 Shell',
    not_saved: '内容没有保存',
    terminal_failed: '终端没有启动',
    too_many_sessions: '对话数量已达上限',
    unreadable_folder: '无法读取这个文件夹',
    workspace_changed: '对话的工作区已经改变',
  }),
);

export function wordError(error: unknown, language: Language): string {
  if (error instanceof WordedError) return error.words[language];
  const [code = '', message] = [codeOf(error), messageOf(error)];
  if (language === 'en') return message;
  const gist = GIST_IN_CHINESE.get(code);
  return WHOLE_IN_CHINESE.get(code) ?? (gist ? `${gist}：${message}` : message);
}
