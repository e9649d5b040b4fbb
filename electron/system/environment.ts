import { app } from 'electron';
import { type Localized, parseLanguage } from '../../core/language.ts';
import { wrapperFile } from '../../host/lasting-copy.ts';
import { loginShell, type ShellAnswer, userPath } from '../../host/user-path.ts';
import type { Notices } from '../../hub/notices.ts';

/** The lists that an AppImage's start script puts its own folders in front of. */
const SEARCH_LISTS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/** The app has acted on these before the shell answers, so its children must see the same. */
const SETTLED = /^(PCHAT|ELECTRON)_/;

const IS_FROM_TERMINAL = !!process.env.TERM;

const shellFailed = ({ en, zh }: Localized): Localized => ({
  en: `Your login shell gave no environment (${en}), so runs and verifiers lack its PATH and keys. It is asked three more times. If this stays, mend its startup files and restart the app.`,
  zh: `没能从登录 shell 读到环境变量（${zh}），所以无头运行和验证命令缺少其中的 PATH 和密钥。还会再试三次；如果这条提示一直在，请修好它的启动文件并重启应用。`,
});

/** Started from the desktop, an app has nothing from the shell's startup files and, on macOS, no locale. */
export async function adoptUserEnvironment(): Promise<ShellAnswer> {
  if (process.platform === 'darwin') {
    const language = parseLanguage(app.getPreferredSystemLanguages()[0]);
    process.env.LANG ||= language === 'zh' ? 'zh_CN.UTF-8' : 'en_US.UTF-8';
  }
  if (process.platform === 'linux' && wrapperFile(process.execPath)) forgetAppImage(process.env);
  return adopt(await loginShell());
}

/** Shows a notice for as long as the shell has not answered, and adopts an answer that comes late. */
export async function followSlowShell(first: ShellAnswer, notices: Notices): Promise<void> {
  if (!first.problem) return;
  notices.add('login_shell', shellFailed(first.problem));
  let answer = first;
  while (answer.retry) answer = await adopt(await answer.retry);
  if (!answer.problem)
    notices.dismiss(notices.list().flatMap(({ id, code }) => (code === 'login_shell' ? id : [])));
}

async function adopt(answer: ShellAnswer): Promise<ShellAnswer> {
  const PATH = await userPath();
  for (const [name, value] of Object.entries(answer.variables)) {
    // Started from a terminal, the app has what the person chose there.
    const isChosen = IS_FROM_TERMINAL && name in process.env;
    if (!isChosen && !SETTLED.test(name)) process.env[name] = value;
  }
  process.env.PATH = PATH;
  return answer;
}

/** Verifiers, runs and terminals inherit `env`. They must not load our libraries, which go when we quit. */
export function forgetAppImage(env: NodeJS.ProcessEnv): void {
  for (const name of SEARCH_LISTS) {
    const kept = env[name]?.split(':').filter((folder) => !`${folder}/`.startsWith(`${env.APPDIR}/`));
    if (kept?.length) env[name] = kept.join(':');
    else delete env[name];
  }
}
