import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, messageOf } from '../../../../core/errors.ts';
import { homeFolder } from '../../../../host/home.ts';
import { chooseLanguage } from '../../../../host/language.ts';
import { type Log, openLog } from '../../../../hub/log.ts';
import { EXIT_TO_RESTART, type WorkerMessage } from '../../core/api.ts';
import { Agent } from '../agent.ts';
import { brainPaths } from '../paths.ts';
import { loadApiKey, settingsInForce } from '../settings.ts';
import { brainApp } from './app.ts';
import { Brain } from './brain.ts';
import { openConversations } from './conversations.ts';
import { removeImages } from './images.ts';

function tellSupervisor(message: WorkerMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

/** It never moves to another port as the hub does: its callers have this one written in their configs. */
async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const fix = 'Free it, or choose another with "pchat brain config port=N".';
    throw new Error(`Port ${port} is not available (${codeOf(error)}). ${fix}`);
  }
}

async function serve(home: string, log: Log, lastPort: number): Promise<void> {
  const { env } = process;
  const settings = await settingsInForce(home, env);
  const agent = await Agent.open(home, settings, env);
  const conversations = await openConversations(brainPaths(home).conversations, log);
  const imagesFolder = brainPaths(home).images;
  await removeImages(imagesFolder); // Left by a worker that was killed.
  const brain = new Brain({ agent, conversations, settings, log, imagesFolder, language: chooseLanguage() });
  const { allowedOrigins } = settings;
  const app = brainApp({ brain, log, allowedOrigins, apiKey: await loadApiKey(home, env) });
  const server = createServer({ noDelay: true }, app);
  brain.port = await listen(server, settings.port || lastPort);

  const shutDown = async (reason: string): Promise<void> => {
    log.info('leaving', { reason });
    server.close();
    await brain.close();
    process.exit(EXIT_TO_RESTART);
  };
  if (!process.connected) return shutDown('dismissed');
  process.once('disconnect', () => shutDown('dismissed')).on('SIGTERM', () => shutDown('restart'));
  brain.needsRestart.subscribe(() => void shutDown('degraded'));
  brain.changed.subscribe(() => void brain.health().then((health) => tellSupervisor({ health })));

  log.info('started', { port: brain.port, agent: agent.id, skipApprovals: settings.skipApprovals });
  brain.changed.emit();
  // Listed now, so that the first request need not wait for them.
  await brain.models().catch(() => {});
}

/** The process that a `Supervisor` starts. With port 0, a restart keeps `lastPort`. */
export async function runWorker(lastPort: number): Promise<void> {
  // Ctrl+C reaches the whole group, and is the supervisor's to act on.
  process.on('SIGINT', () => {});
  const home = homeFolder();
  const log = openLog(brainPaths(home).log);
  process.on('uncaughtExceptionMonitor', (error) => log.error('uncaught', error));
  try {
    await serve(home, log, lastPort);
  } catch (error) {
    await tellSupervisor({ problem: messageOf(error) });
    process.exit(1);
  }
}
