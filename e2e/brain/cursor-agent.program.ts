// Stands in for cursor-agent. It plays the JSON steps that follow "PLAY " on the last such line of its prompt,
// and notes each run in runs.jsonl in HOME. Plain JavaScript, so that it runs as it is when copied.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const args = process.argv.slice(2);
const inHome = (name) => join(process.env.HOME, name);
const setting = (name) => (existsSync(inHome(name)) ? readFileSync(inHome(name), 'utf8') : undefined);

function quit(code, text) {
  writeSync(code === 0 ? 1 : 2, `${text}\n`);
  process.exit(code);
}

if (setting('logged-out')) quit(1, 'Error: Authentication required. Please run agent login.');
if (args.includes('--list-models')) {
  quit(
    0,
    setting('models.txt') ??
      'Available models\n\nauto - Auto (current, default)\nswift - Swift\ndeep-thinking - Deep',
  );
}

const prompt = readFileSync(0, 'utf8');
const after = (flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
const resume = after('--resume');
const session_id = resume ?? randomUUID();
const steps = JSON.parse([...prompt.matchAll(/PLAY (.*)/g)].at(-1)?.[1] ?? '[{"say":"ok"}]');
const child = steps.some((step) => step.child) ? spawn('sleep', ['600'], { stdio: 'ignore' }) : undefined;
const pids = child ? [process.pid, child.pid] : [process.pid];
const run = { args, prompt, resume, session_id, pids, cwd: process.cwd(), env: process.env };
appendFileSync(inHome('runs.jsonl'), `${JSON.stringify(run)}\n`);
if (resume && setting('forgetful')) quit(1, 'Persistent-session chat ID must be a UUID');
if (after('--model') === 'nonesuch') quit(1, 'Cannot use this model: nonesuch. Available models: auto');

const emit = (event) => writeSync(1, `${JSON.stringify({ ...event, session_id })}\n`);
const speak = (text, extra) =>
  emit({ type: 'assistant', message: { content: [{ type: 'text', text }] }, ...extra });
let said = '';

function finish() {
  speak(said);
  const usage = { inputTokens: 3, outputTokens: 5, cacheReadTokens: 70, cacheWriteTokens: 20 };
  emit({ type: 'result', subtype: 'success', is_error: false, result: said, usage });
}

/** The pauses keep the pipe from joining the pieces again. */
async function replay(path, size) {
  const bytes = readFileSync(path);
  for (let at = 0, count = 0; at < bytes.length; at += size) {
    await new Promise((resolve) => process.stdout.write(bytes.subarray(at, at + size), resolve));
    if (count++ % 64 === 0) await sleep(1);
  }
  process.exit(0);
}

/** As others have measured: --force turns the sandbox off, and only a mode that reads stops edits in the folder. */
function mayWrite(path) {
  if (args.includes('--mode=ask') || args.includes('--mode=plan')) return false;
  const isConfined = args.includes('--sandbox=enabled') && !args.includes('--force');
  return !isConfined || !relative('.', path).startsWith('..');
}

emit({ type: 'system', subtype: 'init' });
for (const step of steps) {
  const text = step.stamp ? `${step.stamp}@${process.hrtime.bigint()} ` : step.say;
  if (text) speak(text, { timestamp_ms: Date.now() });
  said += text ?? '';
  if (step.think) emit({ type: 'thinking', subtype: 'delta', text: step.think });
  for (const subtype of step.tool ? ['started', 'completed'] : []) {
    emit({
      type: 'tool_call',
      subtype,
      call_id: 'call-7',
      tool_call: { [`${step.tool}ToolCall`]: { args: {} } },
    });
  }
  if (step.write && mayWrite(step.write)) writeFileSync(step.write, 'written');
  if (step.replay) await replay(step.replay, step.size);
  if (step.print) writeSync(1, step.print);
  if (step.pauseMs) await sleep(step.pauseMs);
  while (step.until && !setting(step.until)) await sleep(10);
  if (step.result) finish();
  if (step.hang) await sleep(600_000);
  if (step.crash) process.kill(process.pid, 'SIGKILL');
  if (step.fail) quit(1, step.fail);
}
finish();
process.exit(0);
