import { app } from 'electron';
import { parseLanguage } from '../../core/language.ts';
import { wrapperFile } from '../../host/lasting-copy.ts';
import { userPath } from '../../host/user-path.ts';

/** The lists that an AppImage's start script puts its own folders in front of. */
const SEARCH_LISTS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/** An app started from the desktop has a bare PATH and, on macOS, no locale. The hub's children need both. */
export async function adoptUserEnvironment(): Promise<void> {
  if (process.platform === 'darwin') {
    const language = parseLanguage(app.getPreferredSystemLanguages()[0]);
    process.env.LANG ||= language === 'zh' ? 'zh_CN.UTF-8' : 'en_US.UTF-8';
  }
  if (process.platform === 'linux' && wrapperFile(process.execPath)) forgetAppImage(process.env);
  process.env.PATH = await userPath();
}

/** Verifiers, runs and terminals inherit `env`. They must not load our libraries, which go when we quit. */
export function forgetAppImage(env: NodeJS.ProcessEnv): void {
  for (const name of SEARCH_LISTS) {
    const kept = env[name]?.split(':').filter((folder) => !`${folder}/`.startsWith(`${env.APPDIR}/`));
    if (kept?.length) env[name] = kept.join(':');
    else delete env[name];
  }
}
