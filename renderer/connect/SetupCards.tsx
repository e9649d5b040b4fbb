import { ExternalLink, Plus } from 'lucide-react';
import { useState } from 'react';
import { type ClientSetup, listClients, type SetupOverview } from '../../core/api/setup.ts';
import { Button } from '../kit/Button.tsx';
import { Card, Pill, Problem, Row, type Tone } from '../kit/display.tsx';
import { FolderPicker } from '../kit/FolderPicker.tsx';
import { folderName } from '../kit/format.ts';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { allSessions, useHub } from '../live/store.ts';
import { type Change, ChangeDialog } from './ChangeDialog.tsx';
import { ChecklistCard } from './ChecklistCard.tsx';
import { FixButton } from './FixButton.tsx';
import { useConnectText } from './strings.ts';

/** The three steps from nothing installed to the first wait. */
export function SetupCards() {
  // A chat that reports settles the steps that are left for its client.
  const reported = useHub((hub) => allSessions(hub).filter(({ summary }) => summary !== null).length);
  const setup = useRoute(listClients, {}, { topic: 'setup', version: reported });
  const [change, setChange] = useState<Change>();
  return (
    <QueryView from={setup}>
      {({ clients, projects, rules }) => {
        const installed = clients.filter(({ state }) => state !== 'absent' && state !== 'unreadable');
        return (
          <>
            <ClientsCard clients={clients} onChange={setChange} />
            <ProjectsCard projects={projects} rules={rules} installed={installed} onChange={setChange} />
            <ChecklistCard installed={installed} hasProject={projects.length > 0} />
            {change && <ChangeDialog change={change} onClose={() => setChange(undefined)} />}
          </>
        );
      }}
    </QueryView>
  );
}

const TONES: Record<ClientSetup['state'], Tone> = {
  absent: 'grey',
  installed: 'green',
  outdated: 'amber',
  blocked: 'red',
  unreadable: 'red',
};

type OnChange = (change: Change) => void;

function ClientsCard({ clients, onChange }: { clients: ClientSetup[]; onChange: OnChange }) {
  const text = useConnectText();
  return (
    <Card title={text.clients} lead={text.clientsLead}>
      {clients.map((client) => {
        const { id, label, found, state, problem, repair, steps, deeplink } = client;
        const button = (action: Change['action'], caption: string, variant?: 'primary' | 'ghost') => (
          <Button
            small
            variant={variant}
            aria-label={`${caption} ${label}`}
            onClick={() => onChange({ action, title: `${caption} · ${label}`, clients: [id], projects: [] })}
          >
            {caption}
          </Button>
        );
        const name = (
          <>
            <strong>{label}</strong>
            {state !== 'absent' && <Pill tone={TONES[state]}>{text.states[state]}</Pill>}
            {state === 'absent' && <small>{found ? text.found : text.notFound}</small>}
          </>
        );
        return (
          <Row key={id} label={name} hint={problem ?? (steps.length > 0 && <Steps {...client} />)}>
            {state === 'unreadable' && deeplink && (
              <a className="button small" href={deeplink}>
                <ExternalLink />
                {text.addFromInside(label)}
              </a>
            )}
            {state !== 'absent' && button('uninstall', text.uninstall, 'ghost')}
            <FixButton subject={label} repair={repair} />
            {state === 'outdated' && button('install', text.update, 'primary')}
            {(state === 'absent' || state === 'unreadable') &&
              button('install', text.install, found ? 'primary' : undefined)}
          </Row>
        );
      })}
    </Card>
  );
}

/** The installer spells a client's link out for a terminal. Here it can be a link. */
function Steps({ label, steps, deeplink }: ClientSetup) {
  const text = useConnectText();
  return steps.map((step) => {
    const [before, after] = deeplink ? step.split(deeplink) : [step];
    return (
      <span key={step} className="setup-step">
        {before}
        {after !== undefined && <a href={deeplink}>{text.addFromInside(label)}</a>}
        {after}
      </span>
    );
  });
}

interface ProjectsCardProps extends Pick<SetupOverview, 'projects' | 'rules'> {
  installed: ClientSetup[];
  onChange: OnChange;
}

function ProjectsCard({ projects, rules, installed, onChange }: ProjectsCardProps) {
  const text = useConnectText();
  const [picking, setPicking] = useState(false);
  const change =
    (action: Change['action'], caption: string, clients: string[]) =>
    (path: string): void =>
      onChange({ action, title: `${caption} · ${folderName(path)}`, clients, projects: [path] });
  const ids = installed.map(({ id }) => id);
  const turnOn = change('install', text.turnOn, ids);
  const turnOff = change('uninstall', text.turnOff, []);
  const add = (
    <Button
      small
      icon={Plus}
      disabled={installed.length === 0}
      title={installed.length ? undefined : text.clientFirst}
      onClick={() => setPicking(true)}
    >
      {text.addProject}
    </Button>
  );
  return (
    <Card title={text.projects} lead={text.projectsLead} action={add}>
      {projects.map((path, index) => {
        const { result, detail, repair } = rules[index] ?? {};
        const hint = result === 'pass' ? path : <Problem text={detail} />;
        return (
          <Row key={path} label={<strong>{folderName(path)}</strong>} hint={hint}>
            <Button small variant="ghost" onClick={() => turnOff(path)}>
              {text.turnOff}
            </Button>
            <FixButton subject={folderName(path)} repair={repair} />
          </Row>
        );
      })}
      {picking && <FolderPicker onPick={turnOn} onClose={() => setPicking(false)} />}
    </Card>
  );
}
