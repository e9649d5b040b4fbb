// Run with TMPDIR on a small disk of its own. Tries an undo with more and more room, and prints how each try ended.
import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { contentsOf, joinProject } from '../changes/support.ts';
import { Disk } from '../soak/disk.ts';
import { Home } from '../support/home.ts';
import { Project } from '../support/project.ts';

const [disk, home] = [new Disk(tmpdir()), new Home()];
const files = () => ({ a: randomBytes(100_000), b: randomBytes(100_000) });
try {
  await home.startHub();
  await home.post('/api/settings', { sessionAutoContinue: false });
  const project = new Project(home.makeFolder('project'), files());
  const chat = await joinProject(home, project);
  const [[start], old] = [(await chat.changes()).points, contentsOf(project.root)];
  await chat.report();
  const present = contentsOf(project.write(files()).root);

  const outcomes = [];
  const room = join(tmpdir(), 'room');
  for (let bytes = 0; !outcomes.includes('undone') && bytes < 2 ** 20; bytes += 50_000) {
    writeFileSync(room, Buffer.alloc(bytes));
    disk.fill();
    rmSync(room);
    const isRefused = await chat.undo(start.id).then(
      () => false,
      () => true,
    );
    const isRight = isDeepStrictEqual(contentsOf(project.root), isRefused ? present : old);
    outcomes.push(isRight ? (isRefused ? 'untouched' : 'undone') : 'wrong');
    disk.free();
  }
  await chat.undo((await chat.changes()).points.findLast(({ kind }) => kind === 'undo').id);
  const isBack = isDeepStrictEqual(contentsOf(project.root), present);
  console.log(JSON.stringify({ outcomes: [...new Set(outcomes)], isBack }));
} finally {
  await home.dispose();
}
