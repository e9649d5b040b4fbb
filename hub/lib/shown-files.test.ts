import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EventBus } from '../events.ts';
import { followShownFiles } from './shown-files.ts';

test('only what is news to some reader is announced, and a stream that broke is told to read again', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'pchat-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'config.json');
  const [events, heard, judged] = [new EventBus(), [], []];
  events.subscribe(({ data }) => heard.push(data.topic));
  const follow = followShownFiles({ events, clock: Date, onStop: onTestFinished });
  const leave = events.read(() => {});
  follow({ topic: 'setup' }, [path], async () => {
    judged.push(readFileSync(path, 'utf8'));
    return judged.at(-1) === 'news';
  });
  const write = (text) =>
    vi.waitFor(() => {
      writeFileSync(path, text);
      expect(judged).toContain(text);
    }, 20_000);

  await write('noise');
  expect(heard).toEqual([]);
  // A later reader has seen it already.
  follow({ topic: 'setup' }, [path], async () => false);
  await write('news');
  expect(heard).toEqual(['setup']);

  follow({ topic: 'goal' }, [path]);
  leave();
  expect(heard).toEqual(['setup', 'goal']);
});
