#!/usr/bin/env node
// Clients spawn the MCP server and the hooks all day, so those get here without loading the rest of the CLI.
const [command, ...rest] = process.argv.slice(2);

// Set by the app's launcher. Passed on, it would turn any Electron editor that a child starts into Node.
delete process.env.ELECTRON_RUN_AS_NODE;

const isServer = command === 'mcp' && rest.length === 0;
const isHook = command === 'hook' && /^\w/.test(rest[0] ?? '');
const isGate = command === 'gate' && rest[0] === 'check';
require(`./${isServer || isHook || isGate ? command : 'load'}.cjs`);
