import { z } from 'zod';
import type { Note } from './after-call.js';

/** A tool's result that says the call succeeded. One with neither part only asks for more input, or names a task. */
const Success = z
  .looseObject({
    content: z.array(z.unknown()).nullish(),
    structuredContent: z.looseObject({}).nullish(),
    isError: z.literal(false).nullish(),
  })
  .refine(({ content, structuredContent }) => content ?? structuredContent);
export type Success = z.infer<typeof Success>;

export const isSuccess = (result: unknown): result is Success => Success.safeParse(result).success;

/** Claude Code and Codex show a model only the structured result, and other clients only the content. */
export function addVerdicts(result: Success, notes: Note[]): void {
  const texts = notes.map((note) => ({ type: 'text', text: JSON.stringify(note) }));
  result.content = [...(result.content ?? []), ...texts];
  if (result.structuredContent) result.structuredContent = { shipwatch: notes, ...result.structuredContent };
}

const ToolList = z.object({
  tools: z.array(
    z.object({ outputSchema: z.looseObject({ properties: z.looseObject({}).optional() }).nullish() }),
  ),
});
type ToolList = z.infer<typeof ToolList>;

export const isToolList = (result: unknown): result is ToolList => ToolList.safeParse(result).success;

/** With one of these, naming the key among the properties may not be enough. */
const INDIRECT = /^(\$ref|allOf|anyOf|oneOf|if|not|maxProperties|propertyNames|patternProperties)$/;

/**
 * Lets each tool's structured result hold the verdict, which a client would otherwise refuse. A client keeps the list
 * while checks come and go, so this goes for every tool.
 */
export function admitVerdicts({ tools }: ToolList): void {
  for (const tool of tools) {
    const schema = tool.outputSchema;
    if (!schema) continue;
    const shipwatch = { type: 'array', description: 'The verdicts of page checks on this call.' };
    tool.outputSchema = Object.keys(schema).some((keyword) => INDIRECT.test(keyword))
      ? { type: 'object', properties: { shipwatch } }
      : { ...schema, properties: { ...schema.properties, shipwatch } };
  }
}
