import type { Localized } from '../../../core/language.ts';
import { type Format, type Path, valueAt } from '../formats/format.ts';
import { jsonc } from '../formats/jsonc.ts';
import { toml } from '../formats/toml.ts';
import type { FileEdit, Role } from '../installer.ts';

/** A config while it is being edited. It is parsed again after each edit, so a broken one is never saved. */
export class Draft {
  text: string;
  value: unknown;
  readonly details: Localized[] = [];
  readonly format: Format;

  constructor(format: Format, text: string) {
    this.format = format;
    this.text = text;
    this.value = format.parse(text);
  }

  get(path: Path): unknown {
    return valueAt(this.value, path);
  }

  set(path: Path, value: unknown): void {
    this.#become(this.format.set(this.text, path, value));
  }

  remove(path: Path): void {
    this.#become(this.format.remove(this.text, path));
  }

  /** Also removes each container that this leaves empty, unless `original` had it. */
  prune(path: Path, original: unknown): void {
    this.remove(path);
    const parent = path.slice(0, -1);
    const isEmpty = Object.keys(this.get(parent) ?? {}).length === 0;
    if (parent.length > 0 && isEmpty && valueAt(original, parent) === undefined) this.prune(parent, original);
  }

  /** Gives a setting the value that it has in `original`, or takes it out if it has none there. */
  restore(path: Path, original: unknown): void {
    const [name, before] = [path.join('.'), valueAt(original, path)];
    if (before === undefined) this.prune(path, original);
    else this.set(path, before);
    this.note({ en: `put ${name} back as it was`, zh: `将 ${name} 恢复原样` });
  }

  note(detail: Localized): void {
    this.details.push(detail);
  }

  #become(text: string): void {
    this.value = this.format.parse(text);
    this.text = text;
  }
}

/** One thing that we keep in a config. */
export interface Part {
  role: Role;
  apply(draft: Draft): void;
  withdraw(draft: Draft, original: unknown): void;
  obstacles?(value: unknown, text: string): Localized[];
  withdrawOlder?(draft: Draft): void;
}

export const formatOf = (path: string): Format => (path.endsWith('.toml') ? toml : jsonc);

export function configFile(path: string, nested: (Part | Part[])[], format = formatOf(path)): FileEdit {
  const parts = nested.flat();
  const takeOut = (text: string, original: string): Draft => {
    const draft = new Draft(format, text);
    const before = format.parse(original);
    for (const part of parts.toReversed()) part.withdraw(draft, before);
    return draft;
  };
  return {
    path,
    roles: parts.map(({ role }) => role),
    only(role) {
      const share = parts.filter((part) => part.role === role);
      return share.length > 0 ? configFile(path, share, format) : undefined;
    },
    olderServers() {
      const older = parts.flatMap(({ withdrawOlder: withdraw }) =>
        withdraw ? { role: 'server' as const, apply() {}, withdraw } : [],
      );
      return configFile(path, older, format);
    },
    apply(text) {
      const draft = new Draft(format, text);
      for (const part of parts) part.apply(draft);
      return draft;
    },
    withdraw(text, original) {
      // With no record, plain settings count as ours only in a file that also runs our commands. Passing
      // the text as its own original takes out those commands alone, which tells whether it does.
      if (original === undefined && takeOut(text, text).details.length === 0) return { text, details: [] };
      return takeOut(text, original ?? '');
    },
    obstacles(text) {
      const value = format.parse(text);
      return parts.flatMap((part) => part.obstacles?.(value, text) ?? []);
    },
  };
}
