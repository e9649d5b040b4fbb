import { changeFile, type Job, removeEmptyFolders } from '../../../clients/install/change-file.ts';
import type { FileEdit } from '../../../clients/install/edits/file-edit.ts';
import type { Site } from '../../../clients/install/installer.ts';
import { installersNamed } from '../../../clients/install/installers.ts';
import type { FileChange } from '../../../core/api/setup.ts';
import { bridgeFolder } from '../clients/bridge.ts';
import { toolsetEntry } from '../clients/toolset-entry.ts';

/** Changes OpenClaw's config and the clients' entries, with the installer's backups and exact undoing. */
export async function changeFiles(
  site: Site,
  direction: Job['direction'],
  { config, clients }: { config?: FileEdit; clients: string[] },
): Promise<FileChange[]> {
  const entries = installersNamed(clients).flatMap((installer) =>
    toolsetEntry(site, installer).map((edit) => ({ client: installer.client.id, edit })),
  );
  // Receipts of their own, or undoing this would undo "pchat install" in the same file.
  const records = { ...site, home: bridgeFolder(site.home) };
  const changes: FileChange[] = [];
  for (const job of [...(config ? [{ client: 'OpenClaw', edit: config }] : []), ...entries]) {
    const change = await changeFile(records, { ...job, direction, newMode: 0o600 }, false);
    // The diff would show the API key.
    changes.push({ ...change, diff: '' });
  }
  if (direction === 'uninstall') await removeEmptyFolders(records.home);
  return changes;
}
