// The import rules that docs/architecture.md draws. Every room may also import itself and `domain`.
const MAY_IMPORT = {
  domain: [],
  contract: [],
  tracing: [],
  http: ['tracing'],
  browser: [],
  store: [],
  sources: ['http'],
  desks: ['http'],
  verify: ['browser'],
  driver: ['browser'],
  settings: ['sources', 'desks', 'verify'],
  client: ['contract', 'tracing'],
  activities: ['contract', 'settings', 'store', 'sources', 'desks', 'verify', 'driver'],
  workflows: ['activities'],
  operations: ['contract', 'settings', 'store', 'sources', 'verify', 'workflows'],
  api: ['contract', 'operations', 'tracing'],
  console: ['contract', 'operations'],
  mcp: ['contract', 'client', 'tracing'],
  rigs: ['contract', 'client', 'mcp', 'runtime'],
  cli: ['contract', 'client', 'mcp', 'runtime', 'rigs', 'sources'],
};

/** A file or folder in `notebook/` that is named after a room belongs to that room. */
const inRooms = (rooms) => `^src/(notebook/)?(${rooms.join('|')})[/.]`;
const NOTEBOOK_DOMAIN = '^src/notebook/(schemas|settings|queue)\\.ts';

// dependency-cruiser never tells swc that a file holds JSX, and its other parser needs an older TypeScript.
const swc = require('@swc/core');
const { parseFileSync } = swc;
swc.parseFileSync = (path, options) => parseFileSync(path, { ...options, tsx: path.endsWith('.tsx') });

module.exports = {
  forbidden: [
    { name: 'no-circle', severity: 'error', from: {}, to: { circular: true } },
    ...Object.entries(MAY_IMPORT).map(([room, others]) => ({
      name: `imports-of-${room}`,
      severity: 'error',
      from: { path: inRooms([room]) },
      to: { pathNot: [inRooms([room, 'domain', ...others]), NOTEBOOK_DOMAIN] },
    })),
    {
      name: 'add-ons-are-plugged-in-at-one-place',
      severity: 'error',
      from: { pathNot: '^src/(notebook/|main\\.ts)' },
      to: { path: '^src/notebook/' },
    },
    {
      name: 'runtime-is-below-the-commands',
      severity: 'error',
      from: { path: inRooms(['runtime']) },
      to: { path: inRooms(['cli', 'rigs']) },
    },
  ],
  options: { includeOnly: '^src/', parser: 'swc', tsPreCompilationDeps: true },
};
