import type { ComponentType } from 'react';
import { DemoBanner } from '../connect/DemoBanner.tsx';
import { AwayBanner } from '../goals/AwayBanner.tsx';
import { NoticeBanners, OfflineBanner, UpgradeBanner } from './HubBanners.tsx';
import { AllPausedBanner } from './PauseAll.tsx';

/** Shown under the top bar on every page. Each renders a `Callout`, or nothing. */
export const BANNERS: Record<string, ComponentType> = {
  demo: DemoBanner,
  offline: OfflineBanner,
  upgrade: UpgradeBanner,
  notices: NoticeBanners,
  allPaused: AllPausedBanner,
  away: AwayBanner,
};
