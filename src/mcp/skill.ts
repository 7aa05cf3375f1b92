import { existsSync, readFileSync } from 'node:fs';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

export const SKILL_NAME = 'ecommerce-order-investigation';

const FrontMatter = z.object({ name: z.literal(SKILL_NAME), description: z.string() });

/** This file runs from `src/mcp` in tests, and from `dist/src/mcp` otherwise. */
export function skillFolder(): URL {
  const root = existsSync(new URL('../../package.json', import.meta.url)) ? '../..' : '../../..';
  return new URL(`${root}/skills/${SKILL_NAME}/`, import.meta.url);
}

async function readSkill(): Promise<{ name: string; description: string; text: string }> {
  // Loaded here, so that the server's start does not wait for it.
  const { parse } = await import('yaml');
  const file = readFileSync(new URL('SKILL.md', skillFolder()), 'utf8');
  const [, head = '', text = ''] = /^---\s(.*?)^---\s+(.*)/ms.exec(file) ?? [];
  return { ...FrontMatter.parse(parse(head)), text };
}

/** For clients that load no skills, the same text is a prompt. */
export function addSkillPrompt(server: Server): void {
  server.setRequestHandler(ListPromptsRequestSchema, async () => {
    const { name, description } = await readSkill();
    return { prompts: [{ name, description }] };
  });
  server.setRequestHandler(GetPromptRequestSchema, async ({ params }) => {
    const { name, description, text } = await readSkill();
    if (params.name !== name)
      throw new McpError(
        ErrorCode.InvalidParams,
        `There is no prompt ${params.name}. The one prompt is ${name}.`,
      );
    return { description, messages: [{ role: 'user', content: { type: 'text', text } }] };
  });
}
