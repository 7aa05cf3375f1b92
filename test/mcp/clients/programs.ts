// How each client is pointed at the scripted model, with telemetry and updates off. None of it touches the MCP settings.
const KEY = 'made-up-key';
const PROMPT = 'Go on.';

interface Program {
  package: string;
  /** Within node_modules. */
  script: string;
  /** The files of its home, apart from the one that `mcp config` names. */
  files?: Record<string, object>;
  launch(modelUrl: string): { args: string[]; env: Record<string, string> };
}

export const PROGRAMS: Record<string, Program> = {
  'claude-code': {
    package: '@anthropic-ai/claude-code@2.1.358',
    script: '@anthropic-ai/claude-code/cli-wrapper.cjs',
    files: { '.claude/settings.json': { enableAllProjectMcpServers: true } },
    launch: (url) => ({
      args: ['--print', PROMPT, '--allowedTools', 'mcp__shipwatch,mcp__files'],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_TELEMETRY: '1',
        DISABLE_AUTOUPDATER: '1',
      },
    }),
  },
  codex: {
    package: '@openai/codex@0.177.4',
    script: '@openai/codex/bin/codex.js',
    launch: (url) => ({
      args: [
        ...['exec', '--skip-git-repo-check', '--model', 'scripted'],
        ...[
          'model_provider="scripted"',
          `model_providers.scripted={name="scripted",base_url="${url}/v1",env_key="MODEL_KEY",wire_api="responses"}`,
          'analytics.enabled=false',
          'check_for_update_on_startup=false',
          'features.plugins=false',
          // What a person would approve when asked.
          'mcp_servers.shipwatch.default_tools_approval_mode="approve"',
          'mcp_servers.files.default_tools_approval_mode="approve"',
        ].flatMap((setting) => ['--config', setting]),
        PROMPT,
      ],
      env: { MODEL_KEY: KEY },
    }),
  },
  gemini: {
    package: '@google/gemini-cli@0.72.0',
    script: '@google/gemini-cli/bundle/gemini.js',
    files: {
      '.gemini/settings.json': {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      },
    },
    launch: (url) => ({
      args: ['--model', 'scripted', '--approval-mode', 'yolo', '--prompt', PROMPT],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    }),
  },
};
