import { basename, dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { parseDocument } from 'yaml';
import { messageOf } from '../../../core/errors.ts';
import { readTextFile, unreadable } from '../../../host/text.ts';

const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?)\n---[ \t]*(\n|$)/;

export interface Skill {
  name: string;
  /** The first line of its description. */
  summary: string;
  /** The values of `action` that its examples use. */
  actions: string[];
  folder: string;
}

async function readText(path: string): Promise<string> {
  return (await readTextFile(path).catch(unreadable(path))).replace(/\r\n?/g, '\n');
}

async function readSkill(folder: string): Promise<Skill> {
  const text = await readText(join(folder, 'SKILL.md'));
  const header = FRONT_MATTER.exec(text)?.[1] ?? '';
  const parsed = parseDocument(header);
  const read = parsed.errors.length > 0 ? undefined : parsed.get('description');
  // A colon in a description, or a value that starts with a star, is no valid YAML, and is common.
  const description = typeof read === 'string' ? read : /^description:(.*)/m.exec(header)?.[1];
  const actions = [...text.matchAll(/"action"\s*:\s*"([\w.-]+)"/g)].flatMap(([, action]) => action ?? []);
  return {
    name: basename(folder),
    summary: description?.trim().split('\n')[0] ?? '',
    actions: [...new Set(actions)],
    folder,
  };
}

/** Each of these folders is a skill, or holds skills. One that cannot be read is added to `problems`. */
export async function findSkills(folders: string[], problems: string[]): Promise<Skill[]> {
  const skills: Skill[] = [];
  for (const cwd of folders) {
    for (const file of (await glob('{,*/,*/*/}SKILL.md', { cwd })).toSorted()) {
      await readSkill(dirname(join(cwd, file))).then(
        (skill) => skills.push(skill),
        (error: unknown) => problems.push(messageOf(error)),
      );
    }
  }
  return skills;
}

/** The whole text of a skill, followed by its references. */
export async function skillBody({ folder }: Skill): Promise<string> {
  const files = ['SKILL.md', ...(await glob('references/*.md', { cwd: folder })).toSorted()];
  const texts = await Promise.all(files.map((file) => readText(join(folder, file))));
  return texts.map((text) => text.replace(FRONT_MATTER, '').trim()).join('\n\n');
}
