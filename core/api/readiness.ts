import * as z from 'zod';
import type { Budget } from '../session/session.ts';
import { route } from './route.ts';

/** What a button can do about a risk. */
export type RiskAction =
  | { kind: 'install'; client: string }
  | { kind: 'budget'; budget: Partial<Budget> }
  | { kind: 'dailyRounds'; maxDailyRounds: number }
  | { kind: 'open' | 'resume' | 'autocontinue' | 'resumeAll' | 'keepAwake' | 'channels' | 'gate' };

/** Something that would stop a chat while the person is away. */
export interface Risk {
  id: string;
  text: string;
  fix: string;
  action?: RiskAction;
  /** The same fix for a terminal. */
  command?: string;
}

export interface Readiness {
  /** What would stop every chat. */
  general: Risk[];
  /** Those that are neither finished, ended nor archived. */
  chats: { token: string; risks: Risk[] }[];
}

/** What would stop a chat while you are away: `general` risks, and those of single `chats`. */
export const readiness = route<Readiness>('GET /api/readiness')({ input: z.object({}) });
