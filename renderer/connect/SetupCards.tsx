import { ExternalLink, Plus } from 'lucide-react';
import { useState } from 'react';
import { type ClientSetup, listClients, type SetupResult } from '../../core/api/setup.ts';
import { Button } from '../kit/Button.tsx';
import { Card, Pill, Row, type Tone } from '../kit/display.tsx';
import { FolderPicker } from '../kit/FolderPicker.tsx';
import { folderName } from '../kit/format.ts';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { type Change, ChangeDialog } from './ChangeDialog.tsx';
import { ChecklistCard } from './ChecklistCard.tsx';
import { useConnectText } from './strings.ts';

/** The three steps from nothing installed to the first wait. */
export function SetupCards() {
  const setup = useRoute(listClients, {}, { topic: 'setup' });
  const [change, setChange] = useState<Change>();
  const [steps, setSteps] = useState<SetupResult['steps']>([]);
  const onApplied = (result: SetupResult): void => {
    const touched = new Set(result.changes.map(({ client }) => client));
    setSteps([...steps.filter(({ client }) => !touched.has(client)), ...result.steps]);
  };
  return (
    <QueryView from={setup}>
      {({ clients, projects }) => {
        const installed = clients.filter(({ state }) => state === 'installed' || state === 'outdated');
        return (
          <>
            <ClientsCard clients={clients} onChange={setChange} />
            <ProjectsCard projects={projects} installed={installed} onChange={setChange} />
            <ChecklistCard installed={installed} hasProject={projects.length > 0} steps={steps} />
            {change && (
              <ChangeDialog change={change} onApplied={onApplied} onClose={() => setChange(undefined)} />
            )}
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
  unreadable: 'red',
};

type OnChange = (change: Change) => void;

function ClientsCard({ clients, onChange }: { clients: ClientSetup[]; onChange: OnChange }) {
  const text = useConnectText();
  return (
    <Card title={text.clients} lead={text.clientsLead}>
      {clients.map(({ id, label, found, state, problem, deeplink }) => {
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
          <Row key={id} label={name} hint={problem}>
            {state === 'unreadable' && deeplink && (
              <a className="button small" href={deeplink}>
                <ExternalLink />
                {text.addFromInside(label)}
              </a>
            )}
            {(state === 'installed' || state === 'outdated') && button('uninstall', text.uninstall, 'ghost')}
            {state === 'outdated' && button('install', text.update, 'primary')}
            {(state === 'absent' || state === 'unreadable') &&
              button('install', text.install, found ? 'primary' : undefined)}
          </Row>
        );
      })}
    </Card>
  );
}

interface ProjectsCardProps {
  projects: string[];
  installed: ClientSetup[];
  onChange: OnChange;
}

function ProjectsCard({ projects, installed, onChange }: ProjectsCardProps) {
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
      {projects.map((path) => (
        <Row key={path} label={<strong>{folderName(path)}</strong>} hint={path}>
          <Button small variant="ghost" onClick={() => turnOff(path)}>
            {text.turnOff}
          </Button>
        </Row>
      ))}
      {picking && <FolderPicker onPick={turnOn} onClose={() => setPicking(false)} />}
    </Card>
  );
}
