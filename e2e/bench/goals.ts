import { Home } from '../support/home.ts';
import { Project } from '../support/project.ts';
import { type Figure, interleave, median, timeMs } from './measure.ts';
import { sampleDuring } from './replies.ts';

const FILES = 50_000;

export function largeProject(root: string, files = FILES): Project {
  const project = new Project(root);
  for (let file = 0; file < files; file++) {
    project.write({ [`${file % 5 ? 'src' : 'test'}/${file % 500}/${file}.js`]: `export default ${file};\n` });
  }
  return project.commit();
}

/** Through the real hub: from `done` to the block, with the diff, after one protected file of 10,000 has changed. */
export async function measureGoals(): Promise<Figure[]> {
  const home = await new Home().startHub();
  try {
    await home.post('/api/settings', { sessionAutoContinue: false });
    const project = largeProject(home.makeFolder('large'));
    const agent = await home.connect();
    const token = await agent.select('Large', { workspace: project.root });
    const other = await agent.select('Other');
    const goal = { token, text: 'Goal', verify: ['exit 0'], protect: ['test'], allow: ['src'] };
    const setMs = await timeMs(() => home.post('/api/goal', goal));
    project.write({ 'test/0/0.js': 'changed\n' });

    let claims = 0;
    const check = async () => {
      await home.post('/api/session/pause', { token, paused: false });
      const blocked = home.until(token, ({ attention }) => attention?.kind === 'blocked');
      return timeMs(() => {
        agent.wait(token, { prompt: `Done ${++claims}`, status: 'done' });
        return blocked;
      });
    };
    const status = () => timeMs(() => project.git('status', '--porcelain'));
    const ms = await interleave({ check, status }, { rounds: 9 });

    const replyMs = async () => {
      const answered = agent.wait(other, `Report ${++claims}`);
      return timeMs(() => Promise.all([home.reply(other, 'Go on'), answered]));
    };
    const [busy, quiet] = [[], []];
    for (let round = 0; round < 5; round++) {
      busy.push(...(await sampleDuring(check(), replyMs)));
      while (quiet.length < busy.length) quiet.push(await replyMs());
    }
    const noCheck = { name: 'with no check running', value: median(quiet) };
    return [
      {
        name: 'protected paths in 50,000 files',
        value: ms.check,
        unit: 'ms',
        floor: { name: '`git status`', value: ms.status },
        target: 3,
      },
      { name: "another session's reply meanwhile", value: median(busy), unit: 'ms', floor: noCheck },
      {
        name: 'the slowest of those replies',
        value: Math.max(...busy),
        unit: 'ms',
        floor: { ...noCheck, value: Math.max(...quiet) },
      },
      { name: 'setting that goal', value: setMs, unit: 'ms' },
    ];
  } finally {
    await home.dispose();
  }
}
