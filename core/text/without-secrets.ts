/** Shorter pieces, such as a path's `v2`, are ordinary words too. */
const SHORTEST_PIECE = 8;

/**
 * What a service or a library said, fit to show. Either may quote the request that it refuses, escaped in its own
 * way, so each run of letters and digits in a secret is hidden too. Clip the text only after this.
 */
export function withoutSecrets(said: string, ...secrets: (string | undefined)[]): string {
  const pieces = secrets.flatMap((secret = '') => [secret, ...secret.split(/[^\w-]+/)]);
  return pieces
    .filter((piece) => piece.length >= SHORTEST_PIECE)
    .reduce((text, piece) => text.replaceAll(piece, '…'), said);
}
