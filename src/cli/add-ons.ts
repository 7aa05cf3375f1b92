import type { Command } from 'commander';

/** Each loads an add-on's commands. */
export const ADDED_COMMANDS: (() => Promise<(program: Command) => void>)[] = [];
