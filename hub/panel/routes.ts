import { pipeline } from 'node:stream/promises';
import { exportSession, listFolders, searchMessages } from '../../core/api/panel.ts';
import { callerGone } from '../http/api.ts';
import type { Hub } from '../hub.ts';
import { EXPORTERS } from './export.ts';
import { foldersIn } from './folders.ts';
import { oldestFirst } from './reading.ts';
import { search } from './search.ts';

/** What only the panel asks for: search, export and the folder picker's listing. */
export function servePanel(hub: Hub): void {
  const { api, sessions, settings } = hub;

  api.serve(searchMessages, ({ query }, { response }) => search(hub, query, callerGone(response)));

  api.serve(exportSession, async ({ token, format }, { response }) => {
    const session = sessions.view(sessions.registry.require(token));
    const { contentType, fileName, write } = EXPORTERS[format];
    response.writeHead(200, {
      'content-type': `${contentType}; charset=utf-8`,
      'content-disposition': `attachment; filename="${fileName(session)}"`,
      'cache-control': 'no-store',
    });
    await pipeline(write(session, oldestFirst(hub, token), settings.language), response);
    return {};
  });

  api.serve(listFolders, ({ path }) => foldersIn(path));
}
