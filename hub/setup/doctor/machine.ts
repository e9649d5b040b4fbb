import { constants, existsSync } from 'node:fs';
import { access, stat, statfs } from 'node:fs/promises';
import { LAUNCHER_REPAIR } from '../../../core/api/setup.ts';
import { launcherPath, quoteForShell } from '../../../host/launcher.ts';
import { check, fail, missing, pass, runCommand, warn } from '../../lib/doctor-check.ts';

const LOW_SPACE_MB = 200;

const SET_UP_HOME = {
  en: 'Run "pchat install", or set PCHAT_HOME to a folder that you can write to.',
  zh: '请运行“pchat install”，或把 PCHAT_HOME 设为你可写入的文件夹。',
};

export const homeAccess = check(
  { id: 'home', title: { en: 'Data folder', zh: '数据文件夹' }, fix: SET_UP_HOME },
  async ({ machine: { home, platform } }) => {
    if (!existsSync(home)) return fail(missing(home), SET_UP_HOME);
    await access(home, constants.R_OK | constants.W_OK);
    if (platform === 'win32' || ((await stat(home)).mode & 0o077) === 0) return pass(home);
    const detail = { en: `Other accounts can look into ${home}.`, zh: `其他账户可以查看 ${home}。` };
    return warn(detail, runCommand(`chmod 700 ${quoteForShell(home)}`));
  },
);

const FREE_SPACE = {
  en: 'Free some space: a full disk refuses messages.',
  zh: '请清理磁盘：磁盘写满后消息会被拒收。',
};

export const diskSpace = check(
  { id: 'disk', title: { en: 'Disk space', zh: '磁盘空间' }, fix: FREE_SPACE },
  async ({ machine: { home } }) => {
    if (!existsSync(home)) return undefined;
    const { bavail, bsize } = await statfs(home);
    const megabytes = Math.floor((bavail * bsize) / 1e6);
    const detail = { en: `${megabytes} MB free`, zh: `剩余 ${megabytes} MB` };
    return megabytes < LOW_SPACE_MB ? warn(detail, FREE_SPACE) : pass(detail);
  },
);

export const launcher = check(
  { id: 'launcher', title: { en: 'Launcher', zh: '启动器' }, fix: LAUNCHER_REPAIR },
  async ({ machine: { home } }) => {
    const path = launcherPath(home);
    if (!existsSync(path)) return fail(missing(path), LAUNCHER_REPAIR);
    await access(path, constants.X_OK);
    return pass(path);
  },
);
