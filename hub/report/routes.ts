import { readReport } from '../../core/api/report.ts';
import type { Points } from '../changes/points.ts';
import { changesCapability } from '../changes/routes.ts';
import type { Capability } from '../hub.ts';

export const reportCapability: Capability<void, { points: () => Promise<Points> }> = {
  needs: { points: changesCapability },
  start(hub, { points }) {
    hub.api.serve(readReport, async ({ since }) =>
      (await import('./report.ts')).morningReport(hub, hub.sessions.registry.all(), since, points),
    );
  },
};
