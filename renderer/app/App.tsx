import './app.css';
import { DemoOver } from '../connect/DemoBanner.tsx';
import { useIsDemo } from '../connect/demo.ts';
import { Slot } from '../kit/Loaded.tsx';
import { Toaster } from '../kit/toast.tsx';
import { useHub } from '../live/store.ts';
import { BANNERS } from './banners.ts';
import { Entrance } from './Entrance.tsx';
import { useNavigation } from './navigation.ts';
import { PAGES } from './pages.ts';
import { TopBar } from './TopBar.tsx';

export function App() {
  const connection = useHub((live) => live.connection);
  const ready = useHub((live) => live.epoch > 0) && connection !== 'signed-out';
  const pageId = useNavigation((navigation) => navigation.page);
  const page = PAGES.find(({ id }) => id === pageId) ?? PAGES[0];
  // A demo's hub does not come back.
  if (useIsDemo() && connection !== 'live') return <DemoOver />;
  if (!ready || !page) return <Entrance />;
  return (
    <div className="app" data-connection={connection}>
      <TopBar current={page.id} />
      <div className="banners" aria-live="polite">
        {Object.entries(BANNERS).map(([id, Banner]) => (
          <Slot key={id} fallback={null}>
            <Banner />
          </Slot>
        ))}
      </div>
      <main>
        <Slot key={page.id}>
          <page.View />
        </Slot>
      </main>
      <Toaster />
    </div>
  );
}
