import { pipeline } from 'node:stream/promises';
import { exportSession, listFolders, searchMessages } from '../../core/api/panel.ts';
import type { Hub } from '../hub.ts';
import { exportOf } from './export.ts';
import { foldersIn } from './folders.ts';
import { search } from './search.ts';

/** What only the panel asks for: search, export and the folder picker's listing. */
export function servePanel(hub: Hub): void {
  const { api, sessions } = hub;

  api.serve(searchMessages, ({ query }, { callerGone }) => search(hub, query, callerGone()));

  api.serve(exportSession, async ({ token, format }, { response }) => {
    const session = sessions.view(sessions.registry.require(token));
    const { contentType, fileName, content } = exportOf(hub, session, format);
    response.writeHead(200, {
      'content-type': `${contentType}; charset=utf-8`,
      'content-disposition': `attachment; filename="${fileName}"`,
      'cache-control': 'no-store',
    });
    await pipeline(content, response);
    return {};
  });

  api.serve(listFolders, ({ path }) => foldersIn(path));
}
