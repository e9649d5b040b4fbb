import { mkdir, writeFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import which from 'which';
import { ApiError } from '../../../core/errors.ts';
import { quoteForShell } from '../../../host/launcher.ts';
import { isFolder } from '../../../hub/lib/folders.ts';
import type { Launch } from './device.ts';
import { MARK_PREFIX, type Mark } from './marks.ts';

interface Start {
  /** The terminal's own folder. */
  folder: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** How to start one kind of shell so that it reports its prompts, and how to hand it a command. */
export interface Dialect {
  /** `files` are written to the terminal's own folder first. */
  startup(start: Start): { files: Record<string, string>; args: string[]; env: Record<string, string> };
  scriptName: string;
  /** A command goes through a file, so that no line editor or history expansion ever sees it. */
  script(id: string, command: string): string;
  /** What is typed to run that file, after wiping anything left on the line. */
  trigger: string;
}

const mark = (kind: Mark['kind'], id = '', code = ''): string =>
  `\\033${MARK_PREFIX}${kind};${id};${code}\\007`;
/** With a space to wipe, since a line editor beeps when there is nothing. */
const WIPE_LINE = '\x05 \x15';

/** Comes after the person's own start-up file. The hook is renewed after each command, which may undo it. */
function setup(folder: string, hook: string, onExit = ''): string {
  return `unset HISTFILE
_pchat=${quoteForShell(join(folder, 'command').replaceAll('\\', '/'))}
_pchat_restore() { return "$_pchat_status"; }
_pchat_prompt() { _pchat_status=$?; printf '${mark('prompt', '', '%s')}' "$_pchat_status" >/dev/tty; _pchat_restore; }
_pchat_hook() {
${hook}
}
_pchat_hook
# The pause lets the last output be read before the terminal goes.
trap '_pchat_prompt && :; ${onExit}sleep 0.1 2>/dev/null' EXIT
`;
}

/** The person's start-up file may have gone elsewhere, and may have given `cd` a meaning of its own. */
const returnTo = (cwd: string, bypass: 'builtin' | 'command'): string =>
  `[ . -ef ${quoteForShell(cwd)} ] || ${bypass} cd ${quoteForShell(cwd)}`;

/** Our own steps reach the terminal wherever `exec >` has sent the output, and stay out of a trace. */
const aside = (steps: string): string => `{ ${steps}; } >/dev/tty 2>/dev/null`;

const posix = {
  scriptName: 'command',
  trigger: `${WIPE_LINE} . "$_pchat"\r`,
  script(id: string, command: string): string {
    // Whoever watches sees the command in place of the trigger.
    const shown = command
      .trimEnd()
      .slice(0, 2000)
      .replace(/[^\P{Cc}\n\t]/gu, '?');
    // `$?` passes through, from the last command to this one and from this one to the prompt.
    const before = `_pchat_status=$?
printf '\\033[A\\r\\033[2K$ %s\\n${mark('start', id)}' ${quoteForShell(shown)}
: >|"$_pchat"
_pchat_restore && :`;
    const after = `_pchat_status=$?
printf '${mark('end', id, '%s')}' "$_pchat_status"
_pchat_hook
_pchat_restore`;
    // One group is read whole before it runs, so it can empty its own file, which may hold a secret.
    return `{ ${aside(before)}; eval ${quoteForShell(` ${command}`)}; ${aside(after)}; }\n`;
  },
};

const BASH_HOOK = `  case \${PROMPT_COMMAND-} in _pchat_prompt*) ;; *) PROMPT_COMMAND="_pchat_prompt"$'\\n'"\${PROMPT_COMMAND-}" ;; esac
  case \${PS0-} in *7770*) ;; *) PS0="\${PS0-}"$'${mark('line')}' ;; esac
  case \${HISTCONTROL-} in *ignorespace*) ;; *) HISTCONTROL="ignorespace:\${HISTCONTROL-}" ;; esac
  export -n PROMPT_COMMAND PS0`;

/** bash passes a hang-up on to its jobs, except while it is reading a file such as our command. */
const HANG_UP_JOBS = 'for job in $(jobs -p); do kill -HUP -- "-$job"; done 2>/dev/null; ';

const bash: Dialect = {
  ...posix,
  startup: ({ folder, cwd }) => ({
    files: {
      bashrc: `[ -f ~/.bashrc ] && . ~/.bashrc
${returnTo(cwd, 'builtin')}
${setup(folder, BASH_HOOK, HANG_UP_JOBS)}`,
    },
    args: ['--rcfile', join(folder, 'bashrc'), '-i'],
    env: { BASH_SILENCE_DEPRECATION_WARNING: '1' },
  }),
};

const ZSH_HOOK = `  precmd_functions=(_pchat_prompt \${precmd_functions:#_pchat_prompt})
  preexec_functions=(_pchat_line \${preexec_functions:#_pchat_line})
  setopt hist_ignore_space
  PROMPT_EOL_MARK=`;

const zsh: Dialect = {
  ...posix,
  startup: ({ folder, cwd, env: { ZDOTDIR } }) => ({
    files: {
      // The person's own files run with their own ZDOTDIR, which their .zshenv may set.
      '.zshenv': `${ZDOTDIR ? `ZDOTDIR=${quoteForShell(ZDOTDIR)}` : 'unset ZDOTDIR'}
[ -f "\${ZDOTDIR:-$HOME}/.zshenv" ] && . "\${ZDOTDIR:-$HOME}/.zshenv"
_pchat_zdotdir=\${ZDOTDIR:-$HOME}
ZDOTDIR=${quoteForShell(folder)}
`,
      '.zshrc': `ZDOTDIR=$_pchat_zdotdir
[ -f "$ZDOTDIR/.zshrc" ] && . "$ZDOTDIR/.zshrc"
${returnTo(cwd, 'builtin')}
_pchat_line() { printf '${mark('line')}' >/dev/tty; }
${setup(folder, ZSH_HOOK)}`,
    },
    args: ['-i'],
    env: { ZDOTDIR: folder },
  }),
};

/** A plain sh has no hooks, but expands `$?` in its prompt. */
const SH_HOOK = `  case \${PS1-} in *7770*) ;; *)
    _pchat_ps1="$(printf '${mark('prompt', '', '$?')}')\${PS1-}"; unset PS1; PS1=$_pchat_ps1 ;;
  esac`;

const sh: Dialect = {
  ...posix,
  startup: ({ folder, cwd, env: { ENV } }) => ({
    files: {
      shrc: `${ENV ? `ENV=${quoteForShell(ENV)}\n[ -f "$ENV" ] && . "$ENV"` : 'unset ENV'}
${returnTo(cwd, 'command')}
${setup(folder, SH_HOOK)}`,
    },
    args: ['-i'],
    env: { ENV: join(folder, 'shrc') },
  }),
};

const cmd: Dialect = {
  startup: ({ folder }) => ({
    files: {},
    // /d skips the registry's AutoRun command, which may go to another folder.
    args: ['/d', '/k', 'chcp', '65001'],
    env: { PROMPT: `$E${MARK_PREFIX}prompt;;$E\\$P$G`, _pchat: join(folder, 'command.cmd') },
  }),
  scriptName: 'command.cmd',
  trigger: 'call "%_pchat%"\r',
  script: (id, command) =>
    [
      '@echo off',
      `<nul set /p "=\x1b${MARK_PREFIX}start;${id};\x07"`,
      '(call )', // Sets the error level to 0.
      ...command.split(/\r?\n/),
      `<nul set /p "=\x1b${MARK_PREFIX}end;${id};%errorlevel%\x07"`,
      '@echo on',
      '',
    ].join('\r\n'),
};

const DIALECTS = new Map(Object.entries({ bash, zsh, sh, dash: sh, ash: sh, cmd }));

/** Undefined for any other program, which can still be typed into and read. */
export function dialectOf(program: string): Dialect | undefined {
  return DIALECTS.get(/([^\\/]*?)(\.exe)?$/.exec(program.toLowerCase())?.[1] ?? '');
}

/**
 * What to type into a shell that cannot read our files, such as one behind ssh. The command is spelled in
 * octal, and in lines short enough for any terminal driver.
 */
export function typedCommand(id: string, command: string): string {
  const spelled = [...Buffer.from(` ${command}`)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[\w ./=:,+-]/.test(character) ? character : `\\${byte.toString(8).padStart(3, '0')}`;
  });
  const lines: string[] = [];
  for (let from = 0; from < spelled.length; from += 150) lines.push(spelled.slice(from, from + 150).join(''));
  const text = `"$(printf '${lines.join("'\\\r'")}')"`;
  // dash drops the rest of the line after a syntax error in a bare `eval`, and zsh has no `command eval`.
  const run = `$([ -n "\${ZSH_VERSION-}" ] || echo command) eval`;
  return `${WIPE_LINE} printf '${mark('start', id)}'; ${run} ${text}; printf '${mark('end', id, '%s')}' "$?"\r`;
}

/** A pager would hold `git log` until someone pressed q. Windows has `cat` only inside Git. */
const NO_PAGER = { GIT_PAGER: 'cat', ...(process.platform !== 'win32' && { PAGER: 'cat' }) };

export async function checkFolder(cwd: string): Promise<void> {
  if (isAbsolute(cwd) && (await isFolder(cwd))) return;
  throw new ApiError(400, 'no_such_folder', {
    en: `"${cwd}" is not the absolute path of a folder.`,
    zh: `“${cwd}”不是文件夹的绝对路径。`,
  });
}

export async function findShell(wanted: string | undefined, path: string): Promise<string> {
  const usual = process.platform === 'win32' ? ['cmd'] : ['bash', 'sh'];
  for (const name of wanted ? [wanted] : usual) {
    const found = await which(name, { nothrow: true, path });
    if (found && isAbsolute(found)) return found;
  }
  throw new ApiError(400, 'no_such_shell', {
    en: `The shell "${wanted ?? usual[0]}" was not found.`,
    zh: `找不到 Shell“${wanted ?? usual[0]}”。`,
  });
}

/** Writes the shell's start-up files, and says how to start it. */
export async function prepareLaunch(
  { shell, dialect, folder }: { shell: string; dialect?: Dialect; folder: string },
  { cwd, path, env }: { cwd: string; path: string; env: NodeJS.ProcessEnv },
): Promise<Launch> {
  const startup = dialect?.startup({ folder, cwd, env });
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(startup?.files ?? {})) {
    await writeFile(join(folder, name), text, { mode: 0o600 });
  }
  // Windows spells it `Path`, and would get both.
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const variables = { ...NO_PAGER, ...startup?.env, [pathName]: path };
  return { program: shell, args: startup?.args ?? [], cwd, env: variables };
}
