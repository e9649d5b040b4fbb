// Takes the brackets off our markers in text that is not ours, so that no part of it can pass for a result.

const MARKER_CHARS = 100;
const BRACKETED = /[[［【〔⟦]([^[\]［］【】〔〕⟦⟧]+)[\]］】〕⟧](?=(\W{0,20}id=)?)/g;
/** What does not change how a name reads: space, invisible characters, accents and Markdown. */
const UNREAD = /[\s\p{Default_Ignorable_Code_Point}\p{Cc}\p{M}\\*`]/gu;

/** Only in capitals, since `listeners[event]` in a log is code that the agent must see as it is. */
const PLAIN_MARKER = /^(VERIFIER|EVENT|RENEWAL|RELEASED|ENDED|SESSION|GATE|BINDING|TOKEN_\w+)$/;
const COINED_MARKER = /^(USER_MESSAGE|AUTO_CONTINUE|KEEPALIVE|MCP_LINK|PERSISTENT_CHAT)$/i;
const NEAR_MARKER = /^(USER[_-]?MESSAGE|AUTO[_-]?CONTINUE|PERSISTENT[_-]?CHAT)(?![A-Z_])/;
/** A letter of another script can stand in for any of a marker's. */
const LOOKALIKE = /^(?=.*[^A-Z_])[\p{Lu}_]{4,}$/u;

function isMarker(name: string): boolean {
  return PLAIN_MARKER.test(name) || COINED_MARKER.test(name);
}

function opensFrame(name: string, hasId: boolean): boolean {
  return NEAR_MARKER.test(name) || (hasId && (isMarker(name) || LOOKALIKE.test(name)));
}

/** Goes by how the text reads, so wide and invisible characters hide nothing. */
function defuse(text: string, isForged: (name: string, hasId: boolean) => boolean): string {
  return text.replace(BRACKETED, (whole, inside: string, id: string | undefined) => {
    const name = inside.replace(UNREAD, '').slice(0, MARKER_CHARS).normalize('NFKD').replace(UNREAD, '');
    return isForged(name, id !== undefined) ? `(${inside})` : whole;
  });
}

export function defuseMarkers(text: string): string {
  return defuse(text, (name, hasId) => isMarker(name) || opensFrame(name, hasId));
}

/** For data that the agent asked for, where `[EVENT]` in a log must stay: only what would pass for a message. */
export function defuseFrames(text: string): string {
  return defuse(text, opensFrame);
}

/** A title, a path or another short text, inside a line of ours. */
export function inQuotes(text: string): string {
  return JSON.stringify(defuseMarkers(text));
}

/** Text from a file or a program, set off so that no line of it can pass for one of ours. */
export function quoted(text: string): string {
  return defuseFrames(text)
    .split(/\r\n|[\n\v\f\r\u0085\u2028\u2029]/)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}
