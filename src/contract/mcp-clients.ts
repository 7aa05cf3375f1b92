/** How a client starts the stdio server. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export const MCP_CLIENTS = ['claude-code', 'claude-desktop', 'codex', 'cursor', 'gemini', 'vscode'] as const;
export type McpClientName = (typeof MCP_CLIENTS)[number];

/** Not SHIPWATCH_TOKEN, which in a person's shell is often an approver's. */
export const TOKEN_VARIABLE = 'SHIPWATCH_AGENT_TOKEN';

interface Format {
  file: string;
  /** Where it looks for skills, if it does so in a folder. */
  skills?: string;
  /** The file's content around one server. */
  write: (server: object) => string;
  local?: object;
  /** The token is named, and never written out. */
  remote: (endpoint: string, url: string, launch: Launch) => object;
}

const json = (key: string) => (server: object) => JSON.stringify({ [key]: { shipwatch: server } }, null, 2);

/** JSON's strings and arrays are TOML's too. */
function toml(server: object): string {
  const pairs = (table: object): string[] =>
    Object.entries(table).map(([key, value]) => {
      const isTable = typeof value === 'object' && !Array.isArray(value);
      return `${key} = ${isTable ? `{ ${pairs(value).join(', ')} }` : JSON.stringify(value)}`;
    });
  return ['[mcp_servers.shipwatch]', ...pairs(server)].join('\n');
}

const overHttp = (url: string, variable: string): object => ({
  url,
  headers: { Authorization: `Bearer \${${variable}}` },
});

const FORMATS: Record<McpClientName, Format> = {
  'claude-code': {
    file: '.mcp.json',
    skills: '.claude/skills/',
    write: json('mcpServers'),
    remote: (url) => ({ type: 'http', ...overHttp(url, TOKEN_VARIABLE) }),
  },
  'claude-desktop': {
    file: 'claude_desktop_config.json',
    write: json('mcpServers'),
    // Its file takes local programs only, and expands no variables.
    remote: (_endpoint, url, launch) => ({
      ...launch,
      env: { SHIPWATCH_URL: url, SHIPWATCH_TOKEN: `<${TOKEN_VARIABLE}>` },
    }),
  },
  codex: {
    file: '~/.codex/config.toml',
    skills: '.agents/skills/',
    write: toml,
    // Otherwise Codex begins without the tools of a server that is still starting.
    local: { required: true },
    remote: (url) => ({ required: true, url, bearer_token_env_var: TOKEN_VARIABLE }),
  },
  cursor: {
    file: '.cursor/mcp.json',
    write: json('mcpServers'),
    remote: (url) => overHttp(url, `env:${TOKEN_VARIABLE}`),
  },
  gemini: {
    file: '.gemini/settings.json',
    skills: '.gemini/skills/',
    write: json('mcpServers'),
    remote: (url) => ({ type: 'http', ...overHttp(url, TOKEN_VARIABLE) }),
  },
  vscode: {
    file: '.vscode/mcp.json',
    write: json('servers'),
    local: { type: 'stdio' },
    remote: (url) => ({ type: 'http', ...overHttp(url, `env:${TOKEN_VARIABLE}`) }),
  },
};

/** The settings of one client, for the server at `url`, or else for the local one. */
export function clientSettings(
  name: McpClientName,
  launch: Launch,
  url: string | undefined,
  tools?: string,
): { file: string; content: string; skills_folder: string | null } {
  const { file, skills, write, local, remote } = FORMATS[name];
  const base = url?.replace(/\/+$/, '');
  const server = base
    ? remote(`${base}/mcp${tools ? `?tools=${tools}` : ''}`, base, launch)
    : { ...local, ...launch };
  return { file, content: write(server), skills_folder: skills ?? null };
}
