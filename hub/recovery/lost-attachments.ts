import { join } from 'node:path';
import * as z from 'zod';
import { changedPending, type Message } from '../../core/session/message.ts';
import { LOSSES } from '../../core/wording/losses.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { attachmentsIn, entriesOf, listedFiles, unlistFiles } from '../retention/files.ts';
import { DATA_LOST } from './damage-notices.ts';

/** By token, the files that a session should have. A record, so that the journal holds only what is added. */
const fileList = z.record(z.string(), z.literal(true));

function filesOf({ images = [], overflow }: Message): string[] {
  return [...images, ...(overflow ? [overflow] : [])].map(({ file }) => file);
}

/** Lists the files that messages name, so that a start can tell which are missing without reading any log. */
export async function watchAttachments(hub: Hub): Promise<void> {
  const { store, notices, sessions } = hub;
  const { registry, attachments } = sessions;
  const lists = await store.table('attachments', fileList);
  const list = (token: string, files: string[]): void => {
    const added = files.filter((file) => !lists.get(token)?.[file]);
    if (added.length > 0)
      lists.set(token, { ...lists.get(token), ...Object.fromEntries(added.map((file) => [file, true])) });
  };

  const folder = homePaths(hub.home).attachments;
  const folders = (await entriesOf(folder)).map(({ name }) => name);
  const missing: string[] = [];
  for (const token of new Set([...folders, ...[...lists.entries()].map(([key]) => key)])) {
    if (!registry.retired.get(token) && !registry.get(token)) {
      lists.delete(token);
      continue;
    }
    const present = await attachmentsIn(join(folder, token));
    const gone = listedFiles(lists.get(token)).filter((file) => !present.includes(file));
    if (gone.length > 0) unlistFiles(hub, token, gone);
    for (const file of gone) missing.push(attachments.pathOf(token, file));
    list(token, present);
  }
  if (missing.length > 0) notices.addLoss(DATA_LOST, LOSSES.attachments(missing));

  registry.on('files', ({ before, after, added }) =>
    list(after.token, [...added, ...changedPending(before, after)].flatMap(filesOf)),
  );
  attachments.unreadable.subscribe(({ token, file, isNamed }) => {
    if (isNamed || lists.get(token)?.[file])
      notices.addLossOnce(DATA_LOST, LOSSES.attachments([attachments.pathOf(token, file)]));
  });
}
