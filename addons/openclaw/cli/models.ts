import { confirm, isCancel, multiselect, select } from '@clack/prompts';
import type { Machine } from '../../../clients/install/installer.ts';
import type { Model } from '../../../clients/runners/runner.ts';
import { ApiError } from '../../../core/errors.ts';
import type { Language } from '../../../core/language.ts';
import type { BrainSettings } from '../../brain/core/api.ts';
import { Agent, AUTO_MODEL } from '../../brain/hub/agent.ts';
import type { ModelChoice } from '../clients/provider.ts';

export async function listModels(machine: Machine, settings: BrainSettings): Promise<Model[]> {
  const agent = await Agent.open(machine.home, settings, machine.env);
  const models = await agent.models();
  if (!agent.modelsError) return models;
  throw new ApiError(503, 'no_models', {
    en: `${agent.modelsError}\nTo use another agent, add --agent claude or --agent codex.`,
    zh: `${agent.modelsError}\n要换用别的 Agent，请加上 --agent claude 或 --agent codex。`,
  });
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
    throw new ApiError(400, 'unknown_model', {
      en: `There is no model "${unknown}". Choose from: ${ids.join(', ')}.`,
      zh: `没有模型“${unknown}”。可选：${ids.join('、')}。`,
    });
  }
  const primary = options.primary ?? ids.find((id) => id === earlier?.primary) ?? AUTO_MODEL;
  const fallbacks = new Set(options.fallback ?? earlier?.fallbacks);
  return { primary, fallbacks: [...fallbacks].filter((id) => id !== primary && ids.includes(id)) };
}

const WORDS = {
  primary: { en: 'Which model should OpenClaw use?', zh: 'OpenClaw 使用哪个模型？' },
  fallbacks: {
    en: 'Which should it try when that one fails? (Space selects, Enter goes on)',
    zh: '主模型失败时改用哪些？（空格选择，回车确认）',
  },
};

function answered<Value>(answer: Value): Exclude<Value, symbol> {
  if (isCancel(answer))
    throw new ApiError(409, 'cancelled', {
      en: 'Cancelled. Nothing was changed.',
      zh: '已取消。没有做任何改动。',
    });
  return answer as Exclude<Value, symbol>;
}

export async function askForModels(
  models: Model[],
  usual: ModelChoice,
  language: Language,
): Promise<ModelChoice> {
  const options = models.map(({ id, label }) => ({ value: id, label: id, hint: label }));
  const primary = answered(
    await select({ message: WORDS.primary[language], options, initialValue: usual.primary }),
  );
  const others = options.filter(({ value }) => value !== primary);
  if (others.length === 0) return { primary, fallbacks: [] };
  const initialValues = usual.fallbacks.filter((id) => id !== primary);
  const question = { message: WORDS.fallbacks[language], options: others, initialValues, required: false };
  return { primary, fallbacks: answered(await multiselect(question)) };
}

export async function askWhether(message: string): Promise<boolean> {
  return answered(await confirm({ message, initialValue: false }));
}
