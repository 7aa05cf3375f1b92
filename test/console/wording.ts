import { TOOLS } from '../../src/mcp/tools.js';

/** A flag, a command, a tool's name, or a value that was never put into words. */
export const FOR_PROGRAMS = new RegExp(
  [
    String.raw`(^|\s)--[a-z]`,
    'shipwatch (shop|token|import|console|sweep|overdue|list|setup|schedule|people)\\b',
    String.raw`\b(undefined|null|NaN)\b|\[object`,
    ...TOOLS.map(({ name }) => name),
  ].join('|'),
);

/** Three English words in a row. A product's name or a format's is shorter. */
export const englishIn = (text: string) => text.match(/\b[A-Za-z']+ [a-z']+ [a-z']+\b/g) ?? [];
