import { settingsChange } from '../../core/settings.ts';
import { homePaths } from '../../host/home.ts';
import { folderDisk } from '../store/disk.ts';
import { StateFileAdapter } from '../store/state-file.ts';

/** The language setting of a home with no hub, as of its last compaction: a hub compacts as it stops. */
export async function storedLanguage(home: string): Promise<string | undefined> {
  const stored = await new StateFileAdapter(folderDisk(homePaths(home).data)).read().catch(() => null);
  const [, settings] = stored?.tables.settings?.[0] ?? [];
  return settingsChange.loose().safeParse(settings).data?.language;
}
