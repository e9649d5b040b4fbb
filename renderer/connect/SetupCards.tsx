import { useState } from 'react';
import { listClients, type SetupResult } from '../../core/api/setup.ts';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { type Change, ChangeDialog } from './ChangeDialog.tsx';
import { ChecklistCard } from './ChecklistCard.tsx';
import { ClientsCard } from './ClientsCard.tsx';
import { ProjectsCard } from './ProjectsCard.tsx';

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
