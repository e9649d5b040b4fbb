import type { Site } from '../../../../clients/install/installer.ts';
import { fail, runCommand, type Verdict, type Words } from '../../../../hub/setup/doctor/check.ts';
import type { Bridge } from '../../clients/bridge.ts';

export interface BridgeCheck {
  id: string;
  title: Words;
  /** The remedy for whatever `judge` throws. */
  fix: Words;
  judge(scene: { site: Site; bridge: Bridge; config: unknown }): Promise<Verdict>;
}

export const SET_UP = runCommand('pchat openclaw setup');
export const UPGRADE = runCommand('pchat openclaw upgrade');
export const NOT_SET_UP = fail({ en: 'It is not set up.', zh: '尚未配置。' }, SET_UP);
