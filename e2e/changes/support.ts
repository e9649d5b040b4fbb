import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runningHome } from '../support/fixtures.ts';
import { Project } from '../support/project.ts';

/** Every file and link below a folder, with its permissions and bytes. */
export function contentsOf(root, folder = '') {
  const found = {};
  for (const name of readdirSync(join(root, folder))) {
    const path = folder + name;
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) Object.assign(found, contentsOf(root, `${path}/`));
    else if (stats.isSymbolicLink()) found[path] = `-> ${readlinkSync(join(root, path))}`;
    else found[path] = `${(stats.mode & 0o777).toString(8)} ${readFileSync(join(root, path), 'latin1')}`;
  }
  return found;
}

/** An agent in a project, with its first point saved. */
export async function joinProject(home, project, title = 'A chat') {
  const agent = await home.connect();
  const token = await agent.select(title, { workspace: project.root });
  const changes = () => home.get('/api/changes', { token });
  await changes();
  let [reports, waiting] = [0, undefined];
  return {
    token,
    agent,
    changes,
    diff: async (query = {}) => (await home.get('/api/changes/diff', { token, ...query })).files,
    undo: (point, fields = {}) => home.post('/api/changes/restore', { token, point, ...fields }),
    /** Ends a round, and gives the last point. */
    async report() {
      const prompt = `Report ${++reports}`;
      waiting = agent.wait(token, prompt);
      await home.until(token, (session) => session.pendingWait && session.summary === prompt);
      return (await changes()).points.at(-1);
    },
    /** Starts the next, and gives what the agent reads. */
    async goOn() {
      await home.reply(token, 'Go on');
      return (await waiting).text;
    },
  };
}

export async function chatInProject(files, { commit = true, settings = {} } = {}) {
  const home = await runningHome({ settings });
  const project = new Project(home.makeFolder('project'), files);
  if (commit) project.commit();
  return { home, project, chat: await joinProject(home, project) };
}
