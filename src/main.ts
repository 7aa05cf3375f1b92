// The program's entry, and the one place where add-ons are plugged in.
import './notebook/add-on.js';

// An MCP client waits on these two commands as it starts, so they load no others.
await import(['mcp', 'wrap'].includes(process.argv[2] ?? '') ? './cli/mcp-main.js' : './cli/main.js');
