import { type UnzipFileInfo, unzipSync, zipSync } from 'fflate';
import { unshared } from '../../codec/bytes.ts';
import { isRefusal, KeymootError } from '../../codec/error.ts';
import { contentOf, withFileName } from '../../codec/source.ts';
import { MAX_ENTRIES } from '../../tally/definition.ts';

/** Packed or unpacked. It has room for the largest closed tally, with its key and parts. */
export const MAX_ZIP_BYTES = 512 * 2 ** 20;
const MAX_MEMBERS = 3 * MAX_ENTRIES;
/** A tally's files are mostly random numbers, which hardly shrink. */
const MAX_EXPANSION = 20;
const SMALL_BYTES = 2 ** 20;
const ZIP_START = 'PK\x03\x04';
/** Folders, and what macOS and Windows add to a folder. */
const NOT_CONTENT = /[/\\]$|(^|[/\\])(__MACOSX[/\\]|\.|(Thumbs\.db|desktop\.ini)$)/;

export async function zipped(files: readonly File[], name: string): Promise<File> {
  const members: Record<string, Uint8Array> = {};
  for (const file of files) members[file.name] = new Uint8Array(await file.arrayBuffer());
  return new File([unshared(zipSync(members, { level: 0 }))], name, { type: 'application/zip' });
}

export async function isZip(file: File): Promise<boolean> {
  const start = file.slice(0, ZIP_START.length).text();
  return (await start.catch(() => '')) === ZIP_START;
}

/**
 * The JSON files in a zip, out of whatever folders they were in. The zip's checksums go unread,
 * since each of a tally's files is signed or has its own.
 */
export function unzipped(file: File): Promise<File[]> {
  return withFileName(file, async () => {
    // Its names are at its end, so a large one of anything else goes unread.
    const ending = file.slice(-SMALL_BYTES);
    if (file.size > SMALL_BYTES && !/\.json/i.test(await ending.text().catch(() => ''))) return [];
    const bytes = await contentOf(file, MAX_ZIP_BYTES);
    let room = Math.min(MAX_ZIP_BYTES, SMALL_BYTES + MAX_EXPANSION * bytes.length);
    let members = 0;
    const filter = ({ name, size, originalSize }: UnzipFileInfo): boolean => {
      const isWanted = /\.json$/i.test(name) && !NOT_CONTENT.test(name);
      if (isWanted) room -= Math.max(size, originalSize);
      if (room >= 0 && ++members <= MAX_MEMBERS) return isWanted;
      throw new KeymootError("This zip unpacks to more than a tally's copy does.");
    };
    try {
      return Object.entries(unzipSync(bytes, { filter })).map(
        ([path, content]) => new File([unshared(content)], path.replace(/^.*[/\\]/, '')),
      );
    } catch (error) {
      if (isRefusal(error)) throw error;
      throw new KeymootError('This zip is damaged or cut short, so download it again.');
    }
  });
}
