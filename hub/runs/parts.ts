import type { Goals } from '../goals/goals.ts';
import type { Hub } from '../hub.ts';
import type { RunBook } from './book.ts';
import type { Leases } from './leases.ts';
import type { Places } from './places.ts';

export interface RunParts {
  hub: Hub;
  goals: Goals;
  book: RunBook;
  leases: Leases;
  places: Places;
}
