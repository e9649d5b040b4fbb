import { isDeepStrictEqual } from 'node:util';
import { configFile, type Draft, type Part } from '../../../clients/install/edits/config-file.ts';
import { entriesAt, itemsAt, type Path, valueAt } from '../../../clients/install/formats/format.ts';
import { json5 } from '../../../clients/install/formats/json5.ts';
import type { FileEdit } from '../../../clients/install/installer.ts';
import type { Model } from '../../../clients/runners/runner.ts';
import { isRecord } from '../../../core/json.ts';
import { isNewerVersion, VERSION } from '../../../core/version.ts';
import { textAt, textsAt } from './config.ts';

export const PROVIDER = 'cursor-local';
const PROVIDER_PATH = ['models', 'providers', PROVIDER];
const CHOICE_PATH = ['agents', 'defaults', 'model'];
/** OpenClaw refuses unknown keys, so a header marks the provider as ours, and says which release wrote it. */
const VERSION_HEADER = 'x-pchat-version';
/** Releases before this one may not know the key that asks for `prompt_cache_key`. */
const SENDS_CACHE_KEY_SINCE = '2026.9';

export interface ModelChoice {
  primary: string;
  fallbacks: string[];
}

interface Provider extends ModelChoice {
  baseUrl: string;
  apiKey: string;
  models: Model[];
  openClawVersion: string | undefined;
}

const refOf = (model: string): string => `${PROVIDER}/${model}`;
const isOurs = (ref: unknown): boolean => String(ref).startsWith(`${PROVIDER}/`);
const ourModelsIn = (refs: string[]): string[] =>
  refs.filter(isOurs).map((ref) => ref.slice(PROVIDER.length + 1));
const primaryIn = (config: unknown): string =>
  textAt(config, CHOICE_PATH) ?? textAt(config, [...CHOICE_PATH, 'primary']) ?? '';

/** OpenClaw's agents that name another provider's model, and so never reach the brain. */
export function agentsElsewhere(config: unknown): string[] {
  const listed = itemsAt(config, ['agents', 'list']).map((agent) => [textAt(agent, ['id']), agent] as const);
  return [...entriesAt(config, ['agents', 'entries']), ...listed].flatMap(([id, agent]) => {
    const model = textAt(agent, ['model']) ?? textAt(agent, ['model', 'primary']);
    return model && !isOurs(model) ? `${id} (${model})` : [];
  });
}

/** What an earlier setup wrote, if one did. */
export function providerIn(config: unknown) {
  const provider = valueAt(config, PROVIDER_PATH);
  const version = textAt(provider, ['headers', VERSION_HEADER]);
  if (!version) return undefined;
  return {
    version,
    baseUrl: textAt(provider, ['baseUrl']),
    apiKey: textAt(provider, ['apiKey']),
    models: itemsAt(provider, ['models']).flatMap((model) => textAt(model, ['id']) ?? []),
    primary: ourModelsIn([primaryIn(config)])[0],
    fallbacks: ourModelsIn(textsAt(config, [...CHOICE_PATH, 'fallbacks'])),
  };
}

const tableAt = (root: unknown, path: Path): object => Object.fromEntries(entriesAt(root, path));

/** What the person has added to an `earlier` entry of ours stays, such as a timeout or a context window. */
function entryFor(provider: Provider, earlier: unknown): object {
  const { baseUrl, apiKey, models, openClawVersion = SENDS_CACHE_KEY_SINCE } = provider;
  const compat = {
    // The agent uses its own tools, and OpenClaw's through our toolset.
    supportsTools: false,
    // It would take usage for the size of the context, and an agent's is the sum over all its steps.
    supportsUsageInStreaming: false,
    ...(!isNewerVersion(SENDS_CACHE_KEY_SINCE, openClawVersion) && { supportsPromptCacheKey: true }),
  };
  const listed = models.map(({ id, label }) => ({
    id,
    name: label,
    reasoning: id.includes('thinking'),
    input: ['text'],
    ...itemsAt(earlier, ['models'])
      .filter(isRecord)
      .find((model) => model.id === id),
    compat,
  }));
  return {
    ...tableAt(earlier, []),
    api: 'openai-completions',
    baseUrl,
    apiKey,
    headers: { ...tableAt(earlier, ['headers']), [VERSION_HEADER]: VERSION },
    models: listed,
  };
}

function put(draft: Draft, path: Path, value: unknown): void {
  if (isDeepStrictEqual(draft.get(path), value)) return;
  draft.set(path, value);
  draft.note({ en: `set ${path.join('.')}`, zh: `设置 ${path.join('.')}` });
}

/** Other providers' fallbacks, which the person has put behind a model of ours, keep their places. */
function fallbacksFor(config: unknown, chosen: string[]): string[] {
  const wanted = chosen.map(refOf);
  const current = isOurs(primaryIn(config)) ? textsAt(config, [...CHOICE_PATH, 'fallbacks']) : [];
  const placed = current.flatMap((ref) => (isOurs(ref) ? (wanted.shift() ?? []) : ref));
  return [...placed, ...wanted];
}

function withdraw(draft: Draft, original: unknown): void {
  if (!providerIn(draft.value)) return;
  draft.restore(PROVIDER_PATH, original);
  if (isOurs(primaryIn(draft.value))) {
    draft.restore(CHOICE_PATH, original);
    return;
  }
  // The person has since chosen another model, which stays.
  const path = [...CHOICE_PATH, 'fallbacks'];
  const fallbacks = textsAt(draft.value, path);
  const others = fallbacks.filter((ref) => !isOurs(ref));
  if (others.length < fallbacks.length) put(draft, path, others);
}

/** Our part of `openclaw.json`. With no `primary`, the choice of model is left as it is. */
export function providerEdit(configPath: string, provider?: Provider): FileEdit {
  const part: Part = {
    role: 'server',
    apply(draft) {
      if (!provider) return;
      put(draft, PROVIDER_PATH, entryFor(provider, providerIn(draft.value) && draft.get(PROVIDER_PATH)));
      if (!provider.primary) return;
      put(draft, CHOICE_PATH, {
        ...tableAt(draft.value, CHOICE_PATH),
        primary: refOf(provider.primary),
        fallbacks: fallbacksFor(draft.value, provider.fallbacks),
      });
    },
    withdraw,
  };
  return configFile(configPath, [part], json5);
}
