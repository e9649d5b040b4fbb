import type { ComponentType } from 'react';
import { DemoBanner, DemoOver, useIsDemo } from '../connect/demo.tsx';
import { UpdateBanner } from '../connect/UpdateBanner.tsx';
import { isDevice } from '../live/api.ts';
import { AllPausedBanner, NoticeBanners, OfflineBanner, UpgradeBanner } from './HubBanners.tsx';

import './app.css';
import { Boundary } from '../kit/loading.tsx';
import { Toaster } from '../kit/toast.tsx';
import { useHub } from '../live/store.ts';
import { useNavigation } from './navigation.ts';
import { PAGES } from './pages.ts';
import { SignInScreen } from './SignInScreen.tsx';
import { TopBar } from './TopBar.tsx';

/** Shown under the top bar on every page. Each renders a `Callout`, or nothing. */
const BANNERS: Record<string, ComponentType> = {
  demo: DemoBanner,
  offline: OfflineBanner,
  upgrade: UpgradeBanner,
  ...(!isDevice && { update: UpdateBanner, notices: NoticeBanners }),
  allPaused: AllPausedBanner,
};

export function App() {
  const connection = useHub((state) => state.connection);
  const ready = useHub((state) => state.epoch > 0) && connection !== 'signed-out';
  const pageId = useNavigation((navigation) => navigation.page);
  const page = PAGES.find(({ id }) => id === pageId) ?? PAGES[0];
  // A demo's hub does not come back.
  if (useIsDemo() && connection !== 'live') return <DemoOver />;
  if (!ready || !page) return <SignInScreen />;
  return (
    <div className="app" data-connection={connection}>
      <TopBar current={page.id} />
      <div className="banners" aria-live="polite">
        {Object.entries(BANNERS).map(([id, Banner]) => (
          <Boundary key={id} fallback={null}>
            <Banner />
          </Boundary>
        ))}
      </div>
      <main>
        <Boundary key={page.id}>
          <page.View />
        </Boundary>
      </main>
      <Toaster />
    </div>
  );
}
