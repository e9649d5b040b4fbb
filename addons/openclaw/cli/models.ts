import type { Site } from '../../../clients/install/installer.ts';
import type { Model } from '../../../clients/runners/runner.ts';
import { ApiError } from '../../../core/errors.ts';
import type { BrainSettings } from '../../brain/core/api.ts';
import { Agent, AUTO_MODEL } from '../../brain/hub/agent.ts';
import type { ModelChoice } from '../clients/provider.ts';

export async function listModels(site: Site, settings: BrainSettings): Promise<Model[]> {
  const agent = await Agent.open(site.home, settings, site.env);
  const models = await agent.models();
  if (!agent.modelsError) return models;
  throw new ApiError(
    503,
    'no_models',
    `${agent.modelsError}\nTo use another agent, add --agent claude or --agent codex.`,
  );
}

/** The flags, else the earlier choice as far as its models still exist. */
export function choiceFrom(
  models: Model[],
  earlier: Partial<ModelChoice> | undefined,
  options: { primary?: string; fallback?: string[] },
): ModelChoice {
  const ids = models.map(({ id }) => id);
  const unknown = [options.primary ?? [], options.fallback ?? []].flat().find((id) => !ids.includes(id));
  if (unknown !== undefined) {
    throw new ApiError(
      400,
      'unknown_model',
      `There is no model "${unknown}". Choose from: ${ids.join(', ')}.`,
    );
  }
  const primary = options.primary ?? ids.find((id) => id === earlier?.primary) ?? AUTO_MODEL;
  const fallbacks = new Set(options.fallback ?? earlier?.fallbacks);
  return { primary, fallbacks: [...fallbacks].filter((id) => id !== primary && ids.includes(id)) };
}
