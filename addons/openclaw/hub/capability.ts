import type { Capability } from '../../../hub/hub.ts';

/** OpenClaw has no part in a running hub. But the home holds the only record of the model that it had before. */
export const openClawCapability: Capability = {
  data: {
    async blocksPurge(env) {
      const { isBridgeRecorded } = await import('../clients/bridge.ts');
      return isBridgeRecorded(env) ? 'OpenClaw: pchat openclaw uninstall' : undefined;
    },
  },
  start() {},
};
