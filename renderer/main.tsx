import './no-eval.ts';
import './kit/theme.css';
import './kit/kit.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { watchForAlerts } from './app/alerts.ts';
import { followAppearance } from './app/appearance.ts';
import { followLinks } from './app/links.ts';
import { listenForShortcuts } from './app/shortcuts.ts';
import { startOutbox } from './composer/outbox.ts';
import { ignoreRepeatedPresses } from './kit/double-click.ts';
import { keepFocus } from './kit/focus.ts';
import { reportPresence } from './live/presence.ts';
import { queryClient, refetchOnHubEvents } from './live/queries.ts';
import { shareStream } from './live/shared-stream.ts';
import { watchAbsence } from './report/absence.ts';

followAppearance();
ignoreRepeatedPresses();
keepFocus();
listenForShortcuts();
watchForAlerts();
reportPresence();
watchAbsence();
startOutbox();
refetchOnHubEvents();
void followLinks().then(shareStream);

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
