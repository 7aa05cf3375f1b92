export const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
export const daysAgo = (days: number) => hoursAgo(24 * days);
export const dayIn = (days: number) => daysAgo(-days).slice(0, 10);
