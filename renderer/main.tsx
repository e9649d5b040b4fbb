import './kit/theme.css';
import './kit/kit.css';
import { watchForAlerts } from './app/alerts.ts';
import { followAppearance } from './app/appearance.ts';
import { firstScreenRead } from './app/first-screen.ts';
import { followLinks } from './app/links.ts';
import { listenForShortcuts } from './app/shortcuts.ts';
import { startOutbox } from './composer/outbox.ts';
import { ignoreRepeatedPresses } from './kit/double-click.ts';
import { keepFocus } from './kit/focus.ts';
import { reportPresence } from './live/presence.ts';
import { refetchOnHubEvents } from './live/queries.ts';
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

// The views are most of the code, so the hub is asked while the browser is still reading them.
void Promise.all([import('./render.tsx'), import('./app/App.tsx'), firstScreenRead()]).then(
  ([{ render }, { App }]) => render(App),
);
