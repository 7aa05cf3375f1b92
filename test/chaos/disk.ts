// Disks that can fail. They need root, on Linux.
import { existsSync, mkdirSync, readFileSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Lifetime } from '../../src/runtime/lifetime.js';
import { until } from './processes.js';

/** EXT4_IOC_SHUTDOWN with NOLOGFLUSH, with which the kernel's own tests cut the power: nothing more reaches the disk. */
const CUT =
  'open(my $disk, "<", $ARGV[0]) or die $!; ioctl($disk, 0x8004587D, my $how = pack("L", 2)) or die $!';

const SIZE = '4G';

/** A killed server's children hold a disk for a moment. */
const unmount = (path: string) =>
  until(async () => !(await execa('umount', [path], { reject: false })).failed, 30_000);

/** An ext4 disk in a file. */
export async function mountDiskToCut(path: string, lifetime: Lifetime) {
  const image = `${path}.img`;
  const mount = () => execa('mount', ['-o', 'loop', image, path]);
  mkdirSync(path);
  await execa('mkfs.ext4', ['-q', '-m', '0', image, SIZE]);
  await mount();
  lifetime.onStop(() => unmount(path));

  return {
    /** `kill` ends whatever uses the disk. Gives whether a write that was not synced is gone afterwards. */
    async cutPower(kill: () => Promise<unknown>) {
      const witness = join(path, `unsynced-${Date.now()}`);
      writeFileSync(witness, 'written');
      await kill();
      await execa('perl', ['-e', CUT, path]);
      if (!(await unmount(path))) throw new Error(`${path} is still in use.`);
      await mount();
      return !existsSync(witness) || readFileSync(witness, 'utf8') !== 'written';
    },
  };
}

/** A disk in memory, which is made full by shrinking it to what it holds. */
export async function mountDiskToFill(path: string, lifetime: Lifetime) {
  mkdirSync(path);
  await execa('mount', ['-t', 'tmpfs', '-o', `size=${SIZE}`, 'tmpfs', path]);
  lifetime.onStop(() => unmount(path));
  const resize = (size: string | number) => execa('mount', ['-o', `remount,size=${size}`, path]);
  function bytesHeld() {
    const { blocks, bfree, bsize } = statfsSync(path);
    return (blocks - bfree) * bsize;
  }

  return {
    /** Leaves no space until `release` is called. */
    async fill() {
      // The kernel refuses if more has been written since the count.
      await until(() => resize(bytesHeld()).catch(() => false));
      return { release: () => resize(SIZE) };
    },
  };
}
