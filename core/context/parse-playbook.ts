import { utf8Length } from '../limits.ts';
import { splitFrontMatter } from '../text/front-matter.ts';
import { markdownLines } from '../text/markdown-lines.ts';
import type { Playbook } from './playbook.ts';

const SENT_BODY_BYTES = 1000;
const NAME_CHARS = 64;
const USE_CHARS = 1024;

/** A `.mdc` rule or a `SKILL.md`. `fileName` names one that does not name itself. Throws what is wrong with it. */
export function parsePlaybook(file: string, path: string, fileName: string): Playbook {
  const { fields, body } = splitFrontMatter(file);
  const name = (fields.name || fileName).slice(0, NAME_CHARS);
  const firstLine = (): string =>
    markdownLines(body)
      .find(({ text, kind }) => kind !== 'code' && /\p{L}/u.test(text))
      ?.text.replace(/^[\s#>*-]+/, '')
      .trim() ?? '';
  const use = (fields.description || firstLine()).slice(0, USE_CHARS);
  if (fields.configures && !/^(true|yes|false|no)$/i.test(fields.configures))
    throw new Error('configures must be true or false');
  const keywords = [fields.keywords, fields.triggers].flatMap(
    (list) => list?.slice(0, USE_CHARS).split(/\s*[,，、;；]\s*/) ?? [],
  );
  const configures = /^(true|yes)$/i.test(fields.configures ?? '');
  return {
    name,
    use,
    path,
    keywords,
    configures,
    body: utf8Length(body) <= SENT_BODY_BYTES ? body : undefined,
  };
}
