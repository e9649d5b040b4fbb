import { shell, type WebContents } from 'electron';

/** The web, mail, and the links by which the panel opens Cursor or VS Code. Any other scheme could start a program. */
const OPENS_OUTSIDE =
  /^(https?:\/\/|mailto:|cursor:\/\/anysphere\.cursor-deeplink\/(prompt|mcp\/install)\?|vscode:\/\/file\/([^/?#]+\/)+$)/;

/** The window shows agents' text and holds the hub's key, so it goes nowhere and is granted next to nothing. */
export function lockDown(contents: WebContents, hubUrl: string): void {
  const openOutside = (url: string): void => {
    const link = externalLink(url);
    if (link) shell.openExternal(link).catch(() => shell.beep());
  };
  contents.on('will-navigate', (event) => {
    if (isPanel(event.url, hubUrl)) return;
    event.preventDefault();
    openOutside(event.url);
  });
  contents.on('will-redirect', (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url);
    return { action: 'deny' };
  });

  const isGranted = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  contents.session.setPermissionCheckHandler((_, permission) => isGranted(permission));
  contents.session.setPermissionRequestHandler((_, permission, answer) => answer(isGranted(permission)));
}

function isPanel(link: string, hubUrl: string): boolean {
  return link.split('#')[0] === `${hubUrl}/`;
}

/** The link to hand to the system, if it is one that may be. */
export function externalLink(link: string): string | undefined {
  if (!URL.canParse(link)) return undefined;
  const { href } = new URL(link);
  return OPENS_OUTSIDE.test(href) ? href : undefined;
}
