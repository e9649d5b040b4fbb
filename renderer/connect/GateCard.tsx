import { Plus, ShieldAlert, X } from 'lucide-react';
import { type FormEvent, useState } from 'react';
import { changeGateRules, type Gates, listGates, switchGate } from '../../core/api/gate.ts';
import { listClients } from '../../core/api/setup.ts';
import { GATE_TERMS, gateOff } from '../../core/wording/gate.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Callout, Card, Row } from '../kit/display.tsx';
import { FolderPicker } from '../kit/FolderPicker.tsx';
import { folderName } from '../kit/format.ts';
import { defineText } from '../kit/text.ts';
import { act, describeError, toast } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';

const useText = defineText({
  en: {
    title: 'Cursor gate',
    lead: 'Approve Cursor’s commands from here. In a gated project, whatever its allowlist lacks waits for you.',
    add: 'Gate a project',
    turnOn: 'Turn the gate on',
    turnOff: 'Turn off',
    terms: GATE_TERMS.en,
    isOff: (project: string) => gateOff(project).en,
    broken: 'The gate is not working',
    rules: (name: string) => `Allowlist of ${name}`,
    newRule: (name: string) => `New rule for ${name}`,
    example: 'npm test, or git diff *, or mcp:github:get_issue',
    allow: 'Allow',
    remove: (rule: string) => `Remove ${rule}`,
  },
  zh: {
    title: 'Cursor 把关',
    lead: '在这里批准 Cursor 的命令。开启把关的项目里，允许列表之外的操作都会等你决定。',
    add: '为项目开启把关',
    turnOn: '开启把关',
    turnOff: '关闭',
    terms: GATE_TERMS.zh,
    isOff: (project) => gateOff(project).zh,
    broken: '把关没有生效',
    rules: (name) => `${name} 的允许列表`,
    newRule: (name) => `${name} 的新规则`,
    example: 'npm test，或 git diff *，或 mcp:github:get_issue',
    allow: '允许',
    remove: (rule) => `移除 ${rule}`,
  },
});

export function GateCard() {
  const text = useText();
  const { data, error } = useRoute(listGates, {}, { topic: 'setup' });
  const cursor = useRoute(listClients, {}, { topic: 'setup' }).data?.clients.find(
    ({ id }) => id === 'cursor',
  );
  const [isPicking, setPicking] = useState(false);
  const [chosen, setChosen] = useState<string>();
  const problem = error ? describeError(error) : data?.problem;
  if (!cursor?.found && !data?.gates.length && !problem) return null;

  const add = (
    <Button small icon={Plus} onClick={() => setPicking(true)}>
      {text.add}
    </Button>
  );
  return (
    <Card title={text.title} lead={text.lead} action={add}>
      {problem && (
        <Callout tone="red" icon={ShieldAlert} title={text.broken}>
          {problem}
        </Callout>
      )}
      {data?.gates.map((gate) => (
        <GatedProject key={gate.project} {...gate} />
      ))}
      {isPicking && <FolderPicker onPick={setChosen} onClose={() => setPicking(false)} />}
      {chosen && <TermsDialog project={chosen} onClose={() => setChosen(undefined)} />}
    </Card>
  );
}

function TermsDialog({ project, onClose }: { project: string; onClose(): void }) {
  const text = useText();
  const turnOn = async (): Promise<void> => {
    if (await act(switchGate, { project, on: true })) onClose();
  };
  return (
    <Dialog
      title={`${text.title} · ${folderName(project)}`}
      submit={{ label: text.turnOn, run: turnOn }}
      onClose={onClose}
    >
      <ul className="gate-terms">
        {text.terms.map((term) => (
          <li key={term}>{term}</li>
        ))}
      </ul>
    </Dialog>
  );
}

function GatedProject({ project, rules }: Gates['gates'][number]) {
  const text = useText();
  const name = folderName(project);
  const [draft, setDraft] = useState('');
  const allow = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    if (await act(changeGateRules, { project, add: [draft] })) setDraft('');
  };
  const turnOff = async (): Promise<void> => {
    if (await act(switchGate, { project, on: false })) toast(text.isOff(project));
  };
  return (
    <>
      <Row label={<strong>{name}</strong>} hint={project}>
        <Button small variant="ghost" aria-label={`${text.turnOff} ${name}`} onClick={turnOff}>
          {text.turnOff}
        </Button>
      </Row>
      <ul className="gate-rules" aria-label={text.rules(name)}>
        {rules.map((rule) => (
          <li key={rule}>
            <code>{rule}</code>
            <IconButton
              small
              icon={X}
              label={text.remove(rule)}
              onClick={() => act(changeGateRules, { project, remove: [rule] })}
            />
          </li>
        ))}
      </ul>
      <form className="gate-new-rule" onSubmit={allow}>
        <input
          className="input"
          aria-label={text.newRule(name)}
          placeholder={text.example}
          spellCheck={false}
          required
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
        />
        <Button type="submit">{text.allow}</Button>
      </form>
    </>
  );
}
