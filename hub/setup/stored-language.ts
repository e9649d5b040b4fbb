import { settingsChange } from '../../core/settings.ts';
import { homePaths } from '../../host/home.ts';
import { CheckpointAdapter } from '../store/checkpoint.ts';
import { folderDisk } from '../store/disk.ts';

/** The language setting of a home with no hub, as of its last checkpoint: a hub takes one as it stops. */
export async function storedLanguage(home: string): Promise<string | undefined> {
  const checkpoint = await new CheckpointAdapter(folderDisk(homePaths(home).data)).read().catch(() => null);
  const [, settings] = checkpoint?.tables.settings?.[0] ?? [];
  return settingsChange.loose().safeParse(settings).data?.language;
}
