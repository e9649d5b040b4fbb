import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FolderPoints } from './folder-points.ts';
import { applyUndo, planUndo } from './undo.ts';

test('a file that is written or made while an undo gets ready is left alone', async () => {
  const root = mkdtempSync(join(tmpdir(), 'pchat-undo-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [workspace, home] = [join(root, 'project'), join(root, 'home')];
  mkdirSync(workspace);
  const folder = new FolderPoints(home);
  const write = (text, ...names) => names.map((name) => writeFileSync(join(workspace, name), text));
  const names = ['changed', 'removed', 'restored'];

  write('old', ...names);
  const { saved: target } = await folder.save(workspace, home);
  write('present', 'changed');
  for (const name of ['removed', 'restored']) rmSync(join(workspace, name));
  const { saved: present, saver } = await folder.save(workspace, home);
  const plan = await planUndo(folder.repository, workspace, { present, target });
  write('late', 'changed', 'removed');
  const { leftAlone } = await applyUndo(folder.repository, saver, plan, async () => {});

  expect(names.map((name) => readFileSync(join(workspace, name), 'utf8'))).toEqual(['late', 'late', 'old']);
  expect(leftAlone.map(({ path }) => path)).toEqual(['changed', 'removed']);
});
