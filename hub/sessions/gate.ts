import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RULE_FILES, SECTION_START } from '../../clients/rule-files.ts';
import type { Language } from '../../core/language.ts';
import type { Session } from '../../core/session/session.ts';
import { defuseMarkers } from '../../core/wording/markers.ts';
import { TO_AGENT } from '../../core/wording/to-agent.ts';
import type { Clock } from '../lib/clock.ts';
import { isFolder } from '../lib/folders.ts';
import type { LoopHooks } from './loop-hooks.ts';
import type { Registry } from './registry.ts';

const PASS_LIFE_MS = 10 * 60_000;

/** One line of the verdict. Only what `fails` makes it a failure, and even that never ends the loop. */
interface Finding {
  text: string;
  fails?: boolean;
}

async function checkRule(workspace: string, language: Language): Promise<string | undefined> {
  const anyHas = async (files: string[], words: string): Promise<boolean> => {
    const texts = files.map((file) => readFile(join(workspace, file), 'utf8').catch(() => ''));
    return (await Promise.all(texts)).some((text) => text.includes(words));
  };
  if (await anyHas(Object.values(RULE_FILES), 'wait_for_user_input')) return undefined;
  // A client can be set to read a file of any name.
  const others = (await readdir(workspace).catch(() => [])).filter((name) => /\.md$/i.test(name));
  return (await anyHas(others, SECTION_START)) ? undefined : TO_AGENT[language].gate.noRule;
}

/** The preflight of a session whose binding is already known to be right. */
export class Gate {
  readonly #loopHooks: Required<LoopHooks>;
  readonly #clock: Clock;
  readonly #passes = new Map<string, { at: number; subject: string; text: string }>();

  constructor({
    clock,
    registry,
    loopHooks,
  }: { clock: Clock; registry: Registry; loopHooks: Required<LoopHooks> }) {
    this.#loopHooks = loopHooks;
    this.#clock = clock;
    registry.left.subscribe((token) => this.#passes.delete(token));
  }

  /** `remote` means that the workspace is on the agent's machine, where the hub cannot look. */
  async verdict(session: Session, language: Language, { remote }: { remote: boolean }): Promise<string> {
    const subject = `${language} ${session.workspace}`;
    const pass = this.#passes.get(session.token);
    if (pass?.subject === subject && this.#clock.now() - pass.at < PASS_LIFE_MS) return pass.text;

    const findings = remote ? [] : await this.#inspect(session, language);
    const failed = findings.some(({ fails }) => fails);
    const text = [
      failed ? '[GATE] FAIL' : '[GATE] PASS',
      ...findings.map((finding) => defuseMarkers(finding.text)),
    ].join('\n');
    if (!failed) this.#passes.set(session.token, { at: this.#clock.now(), subject, text });
    return text;
  }

  async #inspect(session: Session, language: Language): Promise<Finding[]> {
    const { workspace } = session;
    const words = TO_AGENT[language].gate;
    if (!workspace) return [{ text: words.noWorkspace }];
    if (!(await isFolder(workspace))) return [{ text: words.badWorkspace(workspace), fails: true }];
    const lines = await Promise.all([
      checkRule(workspace, language),
      this.#loopHooks.preflight(session, workspace, language),
    ]);
    return lines.flatMap((text) => (text ? { text } : []));
  }
}
