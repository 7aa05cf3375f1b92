// A small ext4 disk in a file, whose power can be cut and whose space can be taken. It needs root, on Linux.
import { existsSync, mkdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Lifetime } from '../../src/runtime/lifetime.js';
import { until } from './processes.js';

/** EXT4_IOC_SHUTDOWN with NOLOGFLUSH, with which the kernel's own tests cut the power: nothing more reaches the disk. */
const CUT =
  'open(my $disk, "<", $ARGV[0]) or die $!; ioctl($disk, 0x8004587D, my $how = pack("L", 2)) or die $!';

export async function mountDisk(path: string, lifetime: Lifetime) {
  const image = `${path}.img`;
  const mount = () => execa('mount', ['-o', 'loop', image, path]);
  // A killed server's children hold it for a moment.
  const unmount = () => until(async () => !(await execa('umount', [path], { reject: false })).failed, 30_000);
  mkdirSync(path);
  await execa('mkfs.ext4', ['-q', '-m', '0', image, '4G']);
  await mount();
  lifetime.onStop(unmount);

  return {
    /** `kill` ends whatever uses the disk. Gives whether a write that was not synced is gone afterwards. */
    async cutPower(kill: () => Promise<unknown>) {
      const witness = join(path, `unsynced-${Date.now()}`);
      writeFileSync(witness, 'written');
      await kill();
      await execa('perl', ['-e', CUT, path]);
      if (!(await unmount())) throw new Error(`${path} is still in use.`);
      await mount();
      return !existsSync(witness) || readFileSync(witness, 'utf8') !== 'written';
    },

    /** Takes every free block until `release` is called. */
    async fill() {
      const filler = join(path, 'filler');
      const { bavail, bsize } = statfsSync(path);
      await execa('fallocate', ['-l', String(bavail * bsize + 2 ** 24), filler], { reject: false });
      return { release: () => rmSync(filler, { force: true }) };
    },
  };
}
