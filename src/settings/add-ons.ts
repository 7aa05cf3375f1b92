import type { z } from 'zod';

/** Add-ons' keys in `shipwatch.yaml`: at the top, and in each shop. Each must be optional. */
export const ADDED_SETTINGS: Record<'top' | 'shop', Record<string, z.ZodOptional>> = { top: {}, shop: {} };
