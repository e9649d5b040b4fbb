import type { Command } from 'commander';
import { CLIENTS } from '../../clients/clients.ts';

/** Only the usage: once a client is named, cli/bin.ts goes straight to mcp/hook.ts. */
export function define(command: Command): void {
  command
    .argument('<client>', `one of ${CLIENTS.flatMap(({ id, hooks }) => (hooks ? id : [])).join(', ')}`)
    .option('--wake', 'stay open once the turn is over, to wake the chat')
    .addHelpText('after', '\nReads one event from stdin and prints one JSON object. Clients run it for you.');
}
