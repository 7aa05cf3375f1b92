import { z } from 'zod';

const Pointer = z.string().regex(/^(\/.*)?$/, 'Give a JSON pointer, such as /arguments/id');

/** The MCP tool after which `shipwatch wrap` runs a check, and where in the tool's call its input is. */
export const After = z.strictObject({
  tool: z.string().min(1),
  business_id: Pointer,
  intended: z.union([Pointer, z.record(z.string(), Pointer)]).optional(),
});
export type After = z.output<typeof After>;

export const ListedCheck = z.object({
  name: z.string(),
  site: z.string(),
  /** The names that `intended` may hold. */
  values: z.array(z.string()),
  after: After.optional(),
});
export type ListedCheck = z.output<typeof ListedCheck>;

/** RFC 6901. */
export function atPointer(document: unknown, pointer: string): unknown {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<unknown>(
      (node, step) =>
        typeof node === 'object' && node !== null
          ? Object.getOwnPropertyDescriptor(node, step)?.value
          : undefined,
      document,
    );
}
