import { app } from 'electron';
import { parseLanguage } from '../../core/language.ts';
import { wrapperFile } from '../../host/lasting-copy.ts';
import { userPath } from '../../host/user-path.ts';
import { forgetAppImage } from './app-image.ts';

/** An app started from the desktop has a bare PATH and, on macOS, no locale. The hub's children need both. */
export async function adoptUserEnvironment(): Promise<void> {
  if (process.platform === 'darwin') {
    const language = parseLanguage(app.getPreferredSystemLanguages()[0]);
    process.env.LANG ||= language === 'zh' ? 'zh_CN.UTF-8' : 'en_US.UTF-8';
  }
  if (process.platform === 'linux' && wrapperFile(process.execPath)) forgetAppImage(process.env);
  process.env.PATH = await userPath();
}
