// Which of Cursor's calls wait for the person in a gated project. Whatever is in doubt does.
import { isAbsolute } from 'node:path';
import { isRecord, parseRecord } from '../../../core/json.ts';
import type { Asked } from '../../../core/requests/request.ts';
import { isInside, normalizeWorkspace } from '../../../core/workspace.ts';
import { launcherCommand } from '../../../host/launcher.ts';
import { bounded, CHAT_TOOLS, type Payload, text } from '../../hooks/protocol.ts';
import { checkoutOf } from '../../hooks/read-hook.ts';
import { SERVER_NAME } from '../../names.ts';
import type { Allowlists } from './allowlists.ts';
import { Places, realPlace } from './places.ts';
import { commandRule, exactRule, isRule } from './rules.ts';
import { commandsIn, type SimpleCommand } from './shell.ts';

const READS = /^(Read|Grep)$/;
const EDITS = /^(Write|Delete)$/;
/** These change nothing on this machine. A subagent's own calls come here too. */
const HARMLESS =
  /^(List|Glob|ReadLints|SemanticSearch|(Web)?Fetch|WebSearch|ListMcpResources|Task|TodoWrite|CreatePlan|AskQuestion|SwitchMode|Await)$/;
/** Judged at an event of their own, which has them as they will run, whatever another hook has changed. */
const JUDGED_LATER = /^(Shell|MCP:.*)$/s;
const OUR_CHAT_TOOL = new RegExp(`^(${CHAT_TOOLS})$`);
const OUR_PROGRAM = /(^|[\\/])pchat(\.\w+)?$|^persistent-chat(@.*)?$/i;
/** A `cd` may fail, so each one doubles the folders that the next command may run in. */
const MAX_FOLDERS = 16;

interface Gate {
  rules: string[];
  places: Places;
  home: string;
}

/** Why a call waits. With no `always`, no rule could let it through. */
type Hold = { always?: string };

/** All that might be a path in an argument, such as the end of `--out=../x` or `-o/x`. Web addresses are none. */
function pathsIn(word: string): string[] {
  const pieces = word.replace(/\bhttps?:\/\/[^\s;|&]*/g, '').split(/[\s=:,;@|&<>()'"`]+/);
  const attached = pieces.flatMap((piece) => /^-\w+?([./~].*)/.exec(piece)?.[1] ?? []);
  return [word, ...pieces, ...attached].filter(Boolean);
}

function placesOf(words: string[], folders: string[], places: Places): string[] {
  return [...new Set(words.flatMap(pathsIn))].flatMap((path) =>
    OUR_PROGRAM.test(path) ? 'guarded' : folders.map((from) => places.of(path, from)),
  );
}

function holdSimple({ words, reads }: SimpleCommand, folders: string[], gate: Gate): Hold | undefined {
  const staysInside = (some: string[]): boolean =>
    placesOf(some, folders, gate.places).every((place) => place === 'project');
  if (!staysInside(reads) || placesOf(words, folders, gate.places).includes('guarded')) return {};
  const isAllowed = gate.rules.map(commandRule).some((rule) => {
    if (!rule?.words.every((word, index) => word === words[index])) return false;
    const rest = words.slice(rule.words.length);
    return rest.length === 0 || (rule.takesMore && staysInside(rest));
  });
  return isAllowed ? undefined : { always: exactRule(words) };
}

function holdCommand(line: string, cwd: string, gate: Gate): Hold | undefined {
  const { places } = gate;
  const commands = commandsIn(line);
  if (!commands || places.of(cwd) !== 'project') return {};
  const folders = [places.resolve(cwd)];
  const holds: Hold[] = [];
  for (const command of commands) {
    const [program = '', target = '-', ...more] = command.words;
    if (/^(cd|pushd|popd)$/.test(program)) {
      const isPlain = program === 'cd' && !target.startsWith('-') && more.length === 0;
      const staysInside = folders.every((from) => places.of(target, from) === 'project');
      if (!isPlain || !staysInside || folders.length > MAX_FOLDERS) return {};
      folders.push(...folders.map((from) => places.resolve(target, from)));
    } else {
      holds.push(...[holdSimple(command, folders, gate) ?? []].flat());
    }
  }
  // Always adds one rule, so it is offered only where that one is all that is missing.
  return new Set(holds.map(({ always }) => always)).size > 1 ? {} : holds[0];
}

function holdTool(rules: string[], input: unknown, gate: Gate): Hold | undefined {
  const texts: string[] = [];
  JSON.stringify(input, (_, value: unknown) => {
    if (typeof value === 'string') texts.push(value);
    return value;
  });
  if (placesOf(texts, [gate.places.root], gate.places).includes('guarded')) return {};
  return rules.some((rule) => gate.rules.includes(rule)) ? undefined : { always: rules[0] };
}

function asking(hold: Hold | undefined, call: Omit<Asked, 'kind'>): Asked | undefined {
  const always = hold?.always && isRule(hold.always) ? hold.always : undefined;
  return hold && bounded({ kind: 'permission', ...call, always });
}

const asJson = (input: unknown) => ({ detail: JSON.stringify(input, null, 2), format: 'json' as const });

function judgeMcpCall(payload: Payload, gate: Gate): Asked | undefined {
  const name = String(payload.tool_name);
  const server = text(payload.mcp_server_name ?? payload.url ?? payload.command) ?? '';
  const { command, args } = launcherCommand(gate.home, ['mcp']);
  const isOurs =
    server.replace(/^user-/, '') === SERVER_NAME || payload.command === [command, ...args].join(' ');
  if (isOurs && OUR_CHAT_TOOL.test(name)) return undefined;
  const input = parseRecord(String(payload.tool_input)) ?? payload.tool_input ?? {};
  const rule = `mcp:${server}:${name}`;
  const hold = holdTool([rule, `mcp:${server}:*`], input, gate);
  return asking(hold, { tool: rule, summary: `${server}: ${name}`, ...asJson(input) });
}

function judgeTool({ tool_name, tool_input }: Payload, gate: Gate): Asked | undefined {
  const tool = String(tool_name);
  if (HARMLESS.test(tool) || JUDGED_LATER.test(tool)) return undefined;
  const input = isRecord(tool_input) ? tool_input : {};
  const path = text(input.file_path ?? input.path);
  const call = { tool, summary: path ?? tool, ...asJson(input) };
  if (READS.test(tool)) return gate.places.showsKey(path ?? '.') ? asking({}, call) : undefined;
  if (EDITS.test(tool)) return path && gate.places.of(path) === 'project' ? undefined : asking({}, call);
  return asking(holdTool([`tool:${tool}`], input, gate), call);
}

/** The gated project that a call is made in, and its folder here, which may be a linked worktree. */
export function gatedProject(
  payload: Payload,
  projects: string[],
): { project: string; root: string } | undefined {
  const input = isRecord(payload.tool_input) ? payload.tool_input : {};
  // A window that was opened above the project is gated only for what it does inside it.
  const folders = [payload.workspace_roots, payload.cwd, input.file_path]
    .flat()
    .flatMap((folder) => normalizeWorkspace(text(folder)) ?? [])
    .filter((folder) => isAbsolute(folder))
    .map(realPlace);
  const innermostFirst = projects.toSorted((a, b) => b.length - a.length);
  return folders.flatMap((folder) => {
    const checkout = checkoutOf(folder);
    return innermostFirst.flatMap((project) => {
      if (isInside(folder, project)) return { project, root: project };
      return checkout?.main && isInside(project, checkout.main) ? { project, root: checkout.root } : [];
    });
  })[0];
}

/** What to ask the person before this call may run. Nothing, if it may run now. */
export function judge(
  payload: Payload,
  { lists, home, program }: { lists: Allowlists; home: string; program: string },
): { project: string; asked: Asked } | undefined {
  const { project, root } = gatedProject(payload, Object.keys(lists)) ?? {};
  if (!project || !root) return undefined;
  const gate = { rules: lists[project] ?? [], places: new Places(root, home, program), home };
  const asked = judgeEvent(payload, gate);
  return asked && { project, asked };
}

function judgeEvent(payload: Payload, gate: Gate): Asked | undefined {
  if (payload.hook_event_name === 'beforeMCPExecution') return judgeMcpCall(payload, gate);
  if (payload.hook_event_name !== 'beforeShellExecution') return judgeTool(payload, gate);
  const line = String(payload.command);
  const given = text(payload.cwd) ?? '.';
  const cwd = normalizeWorkspace(given) ?? given;
  // The same command does something else in another folder, so that is shown with it.
  const where = gate.places.resolve(cwd) === gate.places.root ? '' : `# in ${JSON.stringify(cwd)}\n`;
  const call = { tool: 'Shell', summary: line, detail: where + line, format: 'command' as const };
  return asking(holdCommand(line, cwd, gate), call);
}
