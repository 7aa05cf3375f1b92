import { execa } from 'execa';
import which from 'which';

export const onPath = (name: string): string | undefined => which.sync(name, { nothrow: true }) ?? undefined;

export const findConda = (): string | undefined => ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);

export async function fromCondaForge(folder: string, name: string): Promise<void> {
  const conda = findConda();
  if (!conda) throw new Error('micromamba, mamba and conda are not installed');
  await execa(conda, ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', name]);
}
