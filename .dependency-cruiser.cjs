// The import rules that docs/architecture.md draws. Every module may also import itself and `domain`.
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
  evaluation: ['contract', 'client', 'mcp', 'runtime'],
  cli: ['contract', 'client', 'mcp', 'runtime', 'evaluation', 'sources'],
};

/** A file or folder in `notebook/` that is named after a module belongs to that module. */
const inModules = (names) => `^src/(notebook/)?(${names.join('|')})[/.]`;
const NOTEBOOK_DOMAIN = '^src/notebook/(schemas|settings|queue)\\.ts';

// dependency-cruiser never tells swc that a file holds JSX, and its other parser needs an older TypeScript.
const swc = require('@swc/core');
const { parseFileSync } = swc;
swc.parseFileSync = (path, options) => parseFileSync(path, { ...options, tsx: path.endsWith('.tsx') });

module.exports = {
  forbidden: [
    { name: 'no-circle', severity: 'error', from: {}, to: { circular: true } },
    ...Object.entries(MAY_IMPORT).map(([name, others]) => ({
      name: `imports-of-${name}`,
      severity: 'error',
      from: { path: inModules([name]) },
      to: { pathNot: [inModules([name, 'domain', ...others]), NOTEBOOK_DOMAIN] },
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
      from: { path: inModules(['runtime']) },
      to: { path: inModules(['cli', 'evaluation']) },
    },
  ],
  options: { includeOnly: '^src/', parser: 'swc', tsPreCompilationDeps: true },
};
