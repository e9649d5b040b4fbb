import { type CallToolResult, CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { valueAt } from '../../../clients/install/formats/format.ts';
import { ApiError, messageOf } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { chooseLanguage } from '../../../host/language.ts';
import type { ToolRequest, Toolset } from '../../../mcp/server.ts';
import { findBridge } from '../clients/bridge.ts';
import { type Catalog, canonical, isAllowed, readCatalog } from '../clients/catalog.ts';
import { readConfig } from '../clients/config.ts';
import { findGateway, invokeTool } from '../clients/gateway.ts';
import { skillBody } from '../clients/skills.ts';
import { instructionsFor, listingOf, toolsFor } from './definitions.ts';

const CACHE_MS = 60_000;

const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

function nameIn({ tool }: ToolRequest['arguments']): string {
  if (typeof tool === 'string' && tool.trim()) return tool.trim();
  throw new ApiError(400, 'invalid_arguments', {
    en: '"tool" must name a tool. openclaw_discover lists them.',
    zh: '"tool" 必须是工具名称，openclaw_discover 会列出它们。',
  });
}

/** A model may send the arguments as a string, as an object, or beside `action`. None is dropped. */
function argumentsOf({ args_json, args, ...loose }: ToolRequest['arguments']): object {
  const given = args_json || args || {};
  try {
    const parsed: unknown = typeof given === 'string' ? JSON.parse(given) : given;
    if (!isRecord(parsed)) throw new Error('it holds something else');
    return { ...loose, ...parsed };
  } catch (error) {
    throw new ApiError(400, 'invalid_arguments', {
      en: `args_json must be a JSON object: ${messageOf(error)}`,
      zh: `args_json 必须是 JSON 对象：${messageOf(error)}`,
    });
  }
}

function asToolResult(result: unknown): CallToolResult {
  const { data } = CallToolResultSchema.safeParse(result);
  if (data?.content.length) return { content: data.content, ...(data.isError && { isError: true }) };
  return textResult(JSON.stringify(valueAt(result, ['details']) ?? result ?? null));
}

async function guides({ tools, skills }: Catalog, names: string): Promise<CallToolResult> {
  const asked = names.split(/[,，]/).filter((name) => name.trim());
  const sections: string[] = [];
  let found = false;
  for (const name of asked) {
    const isNamed = (it: { name: string }): boolean => canonical(it.name) === canonical(name);
    const tool = tools.find(isNamed);
    const bodies = await Promise.all((tool?.skills ?? skills.filter(isNamed)).map(skillBody));
    found ||= tool !== undefined || bodies.length > 0;
    const lack = tool
      ? `${tool.summary}\nIts plugin has no guide.`
      : 'Unknown. openclaw_discover lists the names.';
    sections.push(`[${name.trim()}]\n${bodies.join('\n\n') || lack}`);
  }
  return { ...textResult(sections.join('\n\n')), ...(!found && { isError: true }) };
}

export async function openClawToolset({ env }: { env: NodeJS.ProcessEnv }): Promise<Toolset> {
  const language = chooseLanguage(undefined, env);
  let cached: { catalog: Catalog; at: number } | undefined;
  async function catalog(): Promise<Catalog> {
    if (cached && Date.now() - cached.at < CACHE_MS) return cached.catalog;
    const bridge = await findBridge(env);
    cached = { catalog: await readCatalog(bridge, await readConfig(bridge), env), at: Date.now() };
    return cached.catalog;
  }

  async function invoke(tool: string, given: ToolRequest['arguments'], signal: AbortSignal) {
    const args = argumentsOf(given);
    const bridge = await findBridge(env);
    if (!isAllowed(bridge, tool)) {
      throw new ApiError(403, 'not_allowed', {
        en: `The user allows only these tools: ${bridge.allow.join(', ')}.`,
        zh: `用户只允许这些工具：${bridge.allow.join('、')}。`,
      });
    }
    const gateway = await findGateway(bridge, await readConfig(bridge), env);
    return asToolResult(await invokeTool(gateway, { tool, args }, signal));
  }

  // A server that fails to start is silently absent, so a damaged config is reported by each call instead.
  const first = await catalog().catch((): Catalog => ({ tools: [], skills: [], problems: [] }));
  const tools = toolsFor(first, language);
  return {
    standsAlone: true,
    instructions: instructionsFor(first, language),
    tools,
    async call({ name, arguments: given, signal }) {
      if (!tools.some((it) => it.name === name))
        throw new ApiError(404, 'unknown_tool', {
          en: `There is no tool ${name}.`,
          zh: `没有工具 ${name}。`,
        });
      if (name === 'openclaw_discover') return textResult(listingOf(await catalog(), language));
      if (name === 'openclaw_skill') return guides(await catalog(), nameIn(given));
      if (name !== 'openclaw_invoke') return invoke(name, given, signal);
      const { tool, ...rest } = given;
      return invoke(nameIn({ tool }), rest, signal);
    },
  };
}
