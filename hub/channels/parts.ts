import type { Channel } from '../../core/api/channels.ts';
import type { Interrupts } from '../activity/interrupts.ts';
import type { Points } from '../changes/points.ts';
import type { Goals } from '../goals/goals.ts';
import type { Hub } from '../hub.ts';
import type { Requests } from '../requests/requests.ts';
import type { Controls } from '../sessions/control-routes.ts';
import type { Table } from '../store/table.ts';

export interface Services {
  controls: Controls;
  goals: Goals;
  interrupts: Interrupts;
  points(): Promise<Points>;
  requests: Requests;
}

/** What the files of this folder work with. */
export interface Parts extends Services {
  hub: Hub;
  table: Table<Channel>;
  /** The panel's last input. */
  presence: { at: number };
}
