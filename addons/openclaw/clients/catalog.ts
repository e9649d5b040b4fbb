import { join } from 'node:path';
import type { Bridge } from './bridge.ts';
import { textsAt, workspaceOf } from './config.ts';
import { findPlugins, type Plugin } from './plugins.ts';
import { findSkills, type Skill } from './skills.ts';

export interface CatalogTool {
  name: string;
  summary: string;
  /** The skills that explain it. */
  skills: Skill[];
  /** It is offered as an MCP tool of its own, besides through `openclaw_invoke`. */
  isDirect: boolean;
}

export interface Catalog {
  tools: CatalogTool[];
  skills: Skill[];
  /** Files that could not be read. */
  problems: string[];
}

/** A skill's folder spells with hyphens what its tool spells with underscores. */
export const canonical = (name: string): string => name.trim().toLowerCase().replaceAll('-', '_');

function matchesAny(patterns: string[], name: string): boolean {
  return patterns.some((pattern) => {
    const literals = canonical(pattern).split('*');
    const source = literals.map((text) => text.replace(/\W/g, '\\$&')).join('.*');
    return new RegExp(`^${source}$`).test(canonical(name));
  });
}

export function isAllowed({ allow }: Bridge, tool: string): boolean {
  return allow.length === 0 || matchesAny(allow, tool);
}

function toolsOf(plugin: Plugin, skills: Skill[], bridge: Bridge): CatalogTool[] {
  return (plugin.tools ?? skills.map(({ name }) => name.replaceAll('-', '_'))).map((name) => {
    const own = skills.filter((skill) => canonical(skill.name) === canonical(name));
    return {
      name,
      summary:
        (own[0] ?? (plugin.tools?.length === 1 ? skills[0] : undefined))?.summary || plugin.description,
      skills: own.length > 0 ? own : skills,
      isDirect: plugin.isChosen || bridge.allow.length > 0,
    };
  });
}

/** Read from files alone: the Gateway may be down, and to try a tool would be to run it. */
export async function readCatalog(bridge: Bridge, config: unknown, env: NodeJS.ProcessEnv): Promise<Catalog> {
  const { plugins, problems } = await findPlugins(bridge, config, env);
  const skills = await findSkills(
    [join(workspaceOf(bridge, config, env), 'skills'), join(bridge.stateFolder, 'skills')],
    problems,
  );
  const denied = [...textsAt(config, ['tools', 'deny']), ...textsAt(config, ['gateway', 'tools', 'deny'])];
  const tools = new Map<string, CatalogTool>();
  for (const plugin of plugins) {
    const own = await findSkills(plugin.skillFolders, problems);
    skills.push(...own);
    for (const tool of toolsOf(plugin, own, bridge)) {
      const isDenied = matchesAny(denied, tool.name) || denied.includes(plugin.id);
      if (!isDenied && isAllowed(bridge, tool.name) && !tools.has(tool.name)) tools.set(tool.name, tool);
    }
  }
  return { tools: [...tools.values()], skills, problems };
}
