import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { isAlive, TerminalHome, terminalHome } from './terminal-home.ts';

const AWKWARD = `a!b !! $HOME \`id\` "double" 'single' back\\slash %s #{pid} 你好，世界 🙂;`;
const NODE = `'${process.execPath}'`;

/** What must hold for every shell on every back end. `test` is `(name, body)`. */
export function shellSuite(backend, shell, test) {
  let home;
  let count = 0;
  beforeAll(async () => {
    home = await new TerminalHome(backend).startHub();
  });
  afterAll(() => home.dispose());
  const open = () => home.open(`t${++count}`, shell);

  test('keeps its directory, variables and functions', async () => {
    const t = await open();
    expect(t.backend).toBe(backend);
    await t.exec('mkdir -p "a b" && cd "a b"; plain=1; export sent=2; greet() { echo "hi $1"; }');
    const { output } = await t.exec(`pwd; echo $plain; sh -c 'echo $sent'; greet you`);
    expect(output).toBe(`${home.root}/a b\n1\n2\nhi you`);
  });

  test('starts in the folder that it reports, wherever the start-up file goes', async () => {
    const own = await terminalHome(backend, { ENV: join(home.root, '.shrc') });
    const startUp = 'GREETING=hello; cd /; cd() { echo "Not now"; }\n';
    for (const file of [join(own.root, '.bashrc'), join(own.root, '.zshrc'), own.env.ENV])
      writeFileSync(file, startUp);
    const t = await own.open('t', shell, { cwd: own.makeFolder("it's $here") });
    expect((await t.exec('echo "$GREETING"; pwd')).output).toBe(`hello\n${t.cwd}`);
  });

  test('gives the exit code and exactly the output', async () => {
    const t = await open();
    expect(await t.exec('true')).toEqual({ ok: true, output: '', exitCode: 0, running: false });
    expect(await t.exec('echo out; echo err >&2; (exit 42)')).toMatchObject({
      output: 'out\nerr',
      exitCode: 42,
    });
    expect((await t.exec('echo $?')).output).toBe('42');
    expect((await t.exec(`printf '\\na\\tb  \\n\\nno newline'`)).output).toBe('\na\tb  \n\nno newline');
    expect((await t.exec(`printf '%0700d\\n' 7`)).output).toBe('7'.padStart(700, '0'));
  });

  test('waits for a slow command, even one that prints what looks like a prompt', async () => {
    const t = await open();
    const result = await t.exec(`printf 'collecting ... $ '; sleep 1.2; echo late`);
    expect(result).toMatchObject({ output: 'collecting ... $ late', exitCode: 0 });
  });

  test('leaves a command running at its timeout, and types nothing into it', async () => {
    const t = await open();
    const early = await t.exec('echo first; read answer; echo "got $answer"; (exit 3)', { timeoutMs: 300 });
    expect(early).toMatchObject({ running: true, warning: expect.stringContaining('Still running') });
    expect(early.exitCode).toBeUndefined();
    await expect(t.exec('echo intruder')).rejects.toThrow('terminal_busy');
    await t.send('mine');
    const rest = await t.read({ new: true, untilDone: true });
    expect(rest).toMatchObject({ running: false, exitCode: 3 });
    expect(`${early.output}\n${rest.output}`).toMatch(/first\n[\s\S]*got mine/);
    expect((await t.read({ new: true })).output).not.toContain('got mine');
  });

  test('returns 20,000 lines whole, and keeps about the last 10,000 to scroll back', async () => {
    const t = await open();
    const { output, truncated } = await t.exec(`seq 20000 | sed 's/$/ 行/'`);
    expect(output).toBe(Array.from({ length: 20_000 }, (_, index) => `${index + 1} 行`).join('\n'));
    expect(truncated).toBeUndefined();
    const kept = (await t.read({ lines: 20_000, maxChars: 1e6 })).output.split('\n');
    expect(kept).toContain('20000 行');
    // tmux drops a tenth of its history at a time, and the screen comes on top of it.
    expect(kept.length).toBeGreaterThan(9000);
    expect(kept.length).toBeLessThan(10_100);
  });

  test('passes special characters on unchanged', async () => {
    const t = await open();
    expect((await t.exec(`cat <<'END'\n${AWKWARD}\n\tsecond\nEND`)).output).toBe(`${AWKWARD}\n\tsecond`);
    expect((await t.exec('echo "wow!wow";')).output).toBe('wow!wow');
    expect((await t.exec('echo a &&\n  echo b # why')).output).toBe('a\nb');
    expect((await t.exec(`printf %s ${'x'.repeat(50_000)} | wc -c`)).output.trim()).toBe('50000');

    await t.start('echo ready; head -n 1 > typed.txt');
    await t.waitFor('ready');
    await t.send(AWKWARD);
    await t.read({ untilDone: true });
    expect(readFileSync(join(home.root, 'typed.txt'), 'utf8')).toBe(`${AWKWARD}\n`);
  });

  test('is not left stuck by bad quotes, a half-typed line or a replaced prompt', async () => {
    const t = await open();
    const broken = await t.exec('echo "unclosed');
    expect(broken.running).toBe(false);
    expect(broken.exitCode).toBeGreaterThan(0);
    await t.send('echo half', { enter: false });
    await t.exec(`PS1='> '; PROMPT_COMMAND=; precmd_functions=`);
    expect((await t.exec('echo fine')).output).toBe('fine');
  });

  test('keeps its own steps out of a trace, and out of redirected output', async () => {
    const t = await open();
    const traced = await t.exec('set -x; (exit 4)');
    expect(traced.exitCode).toBe(4);
    expect(traced.output).toMatch(/^\+.* exit 4$/);
    await t.exec('set +x; exec 3>&1 >log.txt');
    expect(await t.exec('echo logged; exec >&3; echo back')).toMatchObject({ output: 'back', exitCode: 0 });
    // A system's zshrc may print keypad codes there, but no mark (`ESC ]`) may land in it.
    expect(readFileSync(join(home.root, 'log.txt'), 'utf8')).toMatch(/^[^\]]*logged\n$/);
  });

  test('keeps a command that is still running in no file, and no character in halves', async () => {
    const t = await open();
    await t.start(String.raw`stty -echo; printf 'half\344\275'; read hunter2; printf '\240\n'`);
    expect((await t.waitFor('^half')).running).toBe(true);
    expect([...home.files().values()].join()).not.toContain('hunter2');
    await t.press('Enter');
    expect((await t.read({ new: true, untilDone: true })).output).toMatch(/^你/);
  });

  test('renders colours and redraws away', async () => {
    const t = await open();
    const { output } = await t.exec(
      `printf '\\033[31mred\\033[0m\\n10%%\\r50%%\\r\\033[Kdone\\nold\\n\\033[A\\033[2Knew\\n'`,
    );
    expect(output).toBe('red\ndone\nnew');
    expect((await t.read()).output).toContain('\nred\ndone\nnew\n');
  });

  test('answers a password prompt from a config file, and keeps the password nowhere', async () => {
    const t = await open();
    const config = join(home.root, 'secrets.json');
    const password = 'p@ss!$`x` 密码;';
    writeFileSync(config, JSON.stringify({ servers: { db: { password } } }));
    await t.start(
      `stty -echo; printf 'Password: '; IFS= read -r given; stty echo; printf %s "$given" | wc -c`,
    );
    await t.waitFor('Password:');
    expect(
      await home.term(['send', '--name', t.name, '--config', config, '--key', 'servers.db.password']),
    ).toMatchObject({ success: true });
    const { output } = await t.read({ untilDone: true });
    expect(output).toMatch(new RegExp(`Password: +${Buffer.byteLength(password)}\n`));
    expect(output).not.toContain('p@ss');
    await home.post('/api/terminals/close', { name: t.name });
    expect([...home.files()].filter(([, text]) => text.includes('p@ss')).map(([path]) => path)).toEqual([
      config,
    ]);
  });

  test('interrupts a running web server', async () => {
    const t = await open();
    const server = `require('http').createServer((_, r) => r.end('up')).listen(0, '127.0.0.1', function () { console.log('port', this.address().port + '.') })`;
    await t.start(`${NODE} -e "${server}"`);
    const url = `http://127.0.0.1:${/port (\d+)\./.exec((await t.waitFor('port \\d+\\.')).output)[1]}`;
    expect(await (await fetch(url)).text()).toBe('up');
    await t.press('Ctrl+C');
    expect(await t.read({ untilDone: true })).toMatchObject({ running: false, exitCode: 130 });
    await expect(fetch(url)).rejects.toThrow();
    expect((await t.exec('echo again')).output).toBe('again');
  });

  test('does not mix callers that come at once', async () => {
    const t = await open();
    const callers = ['a', 'b', 'c', 'd'];
    const results = await Promise.all(
      callers.map((id, index) => t.exec(`echo ${id}1; sleep 0.05; echo ${id}2; (exit ${index})`)),
    );
    expect(results).toMatchObject(callers.map((id, exitCode) => ({ output: `${id}1\n${id}2`, exitCode })));
  });

  test('never takes dev for dev2, and refuses an unsafe name', async () => {
    const dev2 = await home.open('dev2', shell);
    for (const action of ['exec', 'read', 'send', 'close']) {
      await expect(
        home.post(`/api/terminals/${action}`, { name: 'dev', cmd: 'exit', text: 'exit' }),
      ).rejects.toThrow('terminal_unknown');
    }
    await (await home.open('dev', shell)).exec('who=dev');
    await home.post('/api/terminals/close', { name: 'dev' });
    expect((await dev2.exec('echo "[$who]"')).output).toBe('[]');
    for (const name of ['', '../up', 'a b', 'a;b', 'a"b', 'a:0.1', '-t', '$(id)', 'x'.repeat(65)]) {
      await expect(home.open(name, shell)).rejects.toThrow('invalid_input');
    }
    expect((await (await home.open('开发-1', shell)).exec('echo ok')).output).toBe('ok');
  });

  test('waits for a pattern in the output, not in the echo of what was sent', async () => {
    const t = await open();
    await t.send('read line; echo finished');
    expect(await t.read({ wait: 'finished', timeoutMs: 400 })).toMatchObject({
      matched: false,
      running: true,
    });
    await t.press('Enter');
    await t.waitFor('^finished');
  });

  test('runs commands in a shell inside the terminal, as after ssh', async () => {
    const t = await open();
    await t.start(`env PS1='inner> ' where=inside sh -i`);
    await t.waitFor('inner>');
    const nested = (cmd) => t.exec(cmd, { nested: true });
    expect(await nested(`echo $where; cat <<'END'\n${AWKWARD.repeat(8)}\nEND\nfalse`)).toMatchObject({
      output: `inside\n${AWKWARD.repeat(8)}`,
      exitCode: 1,
    });
    expect(await nested('echo "unclosed')).toMatchObject({ running: false, exitCode: 2 });
    await nested('exit');
    expect((await t.exec('echo "[$where]"')).output).toBe('[]');
  });

  test('tells a program where the cursor is', async () => {
    const t = await open();
    const ask = `process.stdin.setRawMode(true).once('data', (d) => { console.log(JSON.stringify(String(d))); process.exit() }); process.stdout.write('\\x1b[6n')`;
    expect((await t.exec(`${NODE} -e "${ask}"`)).output).toMatch(/^"\\u001b\[\d+;1R"$/);
  });

  test('keeps the last output and the exit code of a shell that exits', async () => {
    const t = await open();
    expect(await t.exec('echo bye; exit 7')).toMatchObject({
      output: expect.stringMatching(/^bye/),
      exitCode: 7,
      running: false,
    });
    await expect.poll(() => home.names()).not.toContain(t.name);
  });

  test('ends its jobs when it is closed, but not one under nohup', async () => {
    const t = await open();
    const inBackground = async (start) => {
      await t.exec(`${start} sh -c 'echo $$ >${t.name}.pid; exec sleep 600' >/dev/null 2>&1 &`);
      const pidFile = `${t.name}.pid`;
      return (await t.exec(`until [ -s ${pidFile} ]; do :; done; cat ${pidFile}; rm ${pidFile}`)).output;
    };
    const [background, kept] = [await inBackground(''), await inBackground('nohup')];
    onTestFinished(() => void process.kill(Number(kept)));
    await t.start(`sh -c 'echo "job $$."; exec sleep 600'`);
    const pid = /job (\d+)\./.exec((await t.waitFor('job \\d+\\.')).output)[1];
    expect([pid, background].map(isAlive)).toEqual([true, true]);
    await home.post('/api/terminals/close', { name: t.name });
    await expect.poll(() => [pid, background, t.pid].filter(isAlive)).toEqual([]);
    expect(isAlive(kept)).toBe(true);
  });

  return { open };
}
