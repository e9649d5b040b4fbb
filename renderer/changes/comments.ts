import { useEffect, useState } from 'react';
import { stored } from '../live/stored.ts';
import { useChangesText } from './strings.ts';

/** A comment belongs to a line with this number and this text, in whichever diff that shows. */
export interface Line {
  path: string;
  number: number;
  isRemoved: boolean;
  code: string;
}

interface Comment {
  line: Line;
  text: string;
}

const QUOTED_CHARS = 200;

const keyOf = ({ path, number, isRemoved, code }: Line): string =>
  JSON.stringify([path, number, isRemoved, code]);

const storedComments = (token: string) => stored<Record<string, Comment>>(`comments.${token}`);

export function discardComments(token: string): void {
  storedComments(token).write(undefined);
}

export type Comments = ReturnType<typeof useComments>;

/** A chat's unsent comments, which outlive a reload as a draft does. */
export function useComments(token: string) {
  const [kept] = useState(() => storedComments(token));
  const [all, setAll] = useState(() => kept.read() ?? {});
  useEffect(() => kept.watch(() => setAll(kept.read() ?? {})), [kept]);
  const replace = (next: Record<string, Comment>): void => {
    kept.write(Object.keys(next).length > 0 ? next : undefined);
    setAll(next);
  };
  return {
    written: Object.values(all).filter(({ text }) => text.trim()),
    on: (line: Line): string | undefined => all[keyOf(line)]?.text,
    /** Undefined removes it. */
    set(line: Line, text: string | undefined): void {
      const { [keyOf(line)]: _, ...others } = all;
      replace(text === undefined ? others : { ...others, [keyOf(line)]: { line, text } });
    },
    clear: (): void => replace({}),
  };
}

/** All of them as one message, in the order of the files. */
export function wordComments(comments: Comment[]): string {
  const words = useChangesText.now();
  const parts = comments
    .toSorted(({ line: a }, { line: b }) => a.path.localeCompare(b.path) || a.number - b.number)
    .map(({ line: { path, number, isRemoved, code }, text }) => {
      const place = `${path}:${number}${isRemoved ? ` (${words.removedLine})` : ''}`;
      return `${place}\n> ${code.trim().slice(0, QUOTED_CHARS)}\n${text.trim()}`;
    });
  return [words.review, ...parts].join('\n\n');
}
