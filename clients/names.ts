/** The name of the entry for the chat tools, in every client's config. */
export const SERVER_NAME = 'persistent-chat';

/** The unlisted tool of that server, to which clients that can do so send their frequent hooks. */
export const HOOK_TOOL = 'pchat_hook';

/** Toolsets with an entry of their own, so that approving the chat tools never approves these. */
export const EXTRA_TOOLSETS = ['terminal', 'openclaw'] as const;

/** Set in a headless run. Our hook and MCP server then stand aside, since the hub drives the turns. */
export const HEADLESS_MARK = 'PCHAT_HEADLESS';

/** Opens our section of a file that the person also writes in. */
export const SECTION_START = '<!-- persistent-chat:start -->';
