import { CircleCheck, RefreshCw, X } from 'lucide-react';
import { install, listOutdated } from '../../core/api/setup.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { useKitText } from '../kit/strings.ts';
import { defineText } from '../kit/text.ts';
import { useAct } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';

const useText = defineText({
  en: {
    due: (clients: string[]) => `The setup of ${clients.join(', ')} is out of date`,
    means:
      'Until it is updated, a prompt or an error there may stop a chat unnoticed. Each file is backed up first.',
    trustAgain: (client: string) => `${client} will ask you to trust our hooks again.`,
    update: 'Update',
    left: 'Left for you to do',
  },
  zh: {
    due: (clients) => `${clients.join('、')} 的接入配置需要更新`,
    means: '更新之前，那里的授权提示或错误可能让对话停下而无人知晓。每个文件都会先备份。',
    trustAgain: (client) => `${client} 会要求你重新信任我们的钩子。`,
    update: '更新',
    left: '还需要你来做',
  },
});

export function UpdateBanner() {
  const text = useText();
  const { close } = useKitText();
  const clients = useRoute(listOutdated, {}, { topic: 'setup' }).data?.clients ?? [];
  const update = useAct(install);
  // A link that is spelled out for a terminal is of no use here.
  const steps = update.data?.steps.filter((step) => !step.text.includes('://')) ?? [];
  if (steps.length > 0) {
    const dismiss = <IconButton small icon={X} label={close} onClick={update.reset} />;
    return (
      <Callout tone="blue" icon={CircleCheck} title={text.left} actions={dismiss}>
        {steps.map((step) => (
          <p key={step.client + step.text}>{step.text}</p>
        ))}
      </Callout>
    );
  }
  if (clients.length === 0) return null;
  const run = (): void => update.mutate({ clients: clients.map(({ id }) => id) });
  const button = (
    <Button small variant="primary" disabled={update.isPending} onClick={run}>
      {text.update}
    </Button>
  );
  const trust = clients.flatMap(({ label, asksForTrust }) => (asksForTrust ? text.trustAgain(label) : []));
  return (
    <Callout
      tone="amber"
      icon={RefreshCw}
      title={text.due(clients.map(({ label }) => label))}
      actions={button}
    >
      <span>{[text.means, ...trust].join(' ')}</span>
    </Callout>
  );
}
