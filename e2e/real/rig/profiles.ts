import type { NameTool } from './model.ts';
import type { Reply } from './script.ts';

const KEY = 'not-a-real-key';

/** How to point one agent CLI at the scripted model, and run it for one prompt. */
interface Profile {
  env(url: string): Record<string, string>;
  /** Settings that no variable can carry, by their path in the home. */
  files?(url: string): Record<string, string>;
  args(prompt: string, flags: string[], resume?: string): string[];
  nameTool: NameTool;
}

const option = (name: string, value?: string) => (value ? [name, value] : []);

export const PROFILES = {
  claude: {
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
    args: (prompt, flags, resume) => [
      ...['-p', prompt, '--verbose', '--output-format=stream-json'],
      ...option('--resume', resume),
      ...flags,
    ],
    nameTool: (server, tool) => ({ name: `mcp__${server}__${tool}` }),
  },

  codex: {
    env: () => ({ SCRIPTED_MODEL_KEY: KEY }),
    files: (url) => ({
      '.codex/config.toml': `model_provider = "scripted"

[model_providers.scripted]
name = "Scripted model"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"
`,
    }),
    args: (prompt, flags, resume) => [
      ...['exec', '--skip-git-repo-check', '--json', ...flags],
      ...option('resume', resume),
      prompt,
    ],
    nameTool: (server, tool) => ({ namespace: `mcp__${server.replaceAll('-', '_')}`, name: tool }),
  },

  gemini: {
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: KEY,
      GEMINI_MODEL: 'gemini-2.5-pro',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      }),
    }),
    args: (prompt, flags, resume) => [
      ...['-p', prompt, '--output-format=stream-json'],
      ...option('--resume', resume),
      ...flags,
    ],
    nameTool: (server, tool) => ({ name: `mcp_${server}_${tool}` }),
  },

  opencode: {
    env: (url) => ({
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: { anthropic: { options: { apiKey: KEY, baseURL: `${url}/v1` } } },
        model: 'anthropic/claude-sonnet-4-5',
      }),
    }),
    args: (prompt, flags, resume) => [
      'run',
      '--format=json',
      ...option('--session', resume),
      ...flags,
      prompt,
    ],
    nameTool: (server, tool) => ({ name: `${server}_${tool}` }),
  },
} satisfies Record<string, Profile>;

export type AgentName = keyof typeof PROFILES;
export const AGENTS = Object.keys(PROFILES) as AgentName[];

/** A call to one of the client's own tools that needs no approval. */
export function readFileWith(agent: AgentName, path: string): Reply {
  return {
    claude: { builtIn: 'Read', args: { file_path: path } },
    codex: { builtIn: 'exec_command', args: { cmd: `cat '${path}'` } },
    gemini: { builtIn: 'read_file', args: { file_path: path } },
    opencode: { builtIn: 'read', args: { filePath: path } },
  }[agent];
}

/** A command in the client's own shell tool, which is how a scripted agent edits its project. */
export const shellOf = (agent: 'claude' | 'codex', command: string): Reply =>
  agent === 'claude'
    ? { builtIn: 'Bash', args: { command } }
    : { builtIn: 'exec_command', args: { cmd: command } };

/** The flags that let it do so unasked. */
export const MAY_EDIT = { claude: ['--allowedTools=Bash'], codex: ['--sandbox=danger-full-access'] };

export const writing = (path: string, text: string): string =>
  `echo ${Buffer.from(text).toString('base64')} | base64 -d > ${path}`;
