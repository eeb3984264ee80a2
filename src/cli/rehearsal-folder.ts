import { at, oneTo } from '../codec/lists.ts';
import { plural } from '../codec/text.ts';
import { type Purpose, traitsOf } from '../keys/purposes.ts';
import { prepareFolder, writeNewFiles } from './output-folder.ts';

/**
 * Refuses a folder that cannot take a rehearsal's files. Gives the function that writes them: the
 * public file, each share, and the transcript. That gives a phrase for the summary.
 */
export function prepareRehearsalFolder(
  folder: string,
  settings: { readonly purpose: Purpose; readonly parties: number },
): (texts: readonly string[]) => string {
  const { publicFile, hasShares } = traitsOf(settings);
  const shares = oneTo(hasShares ? settings.parties : 0).map((j) => `share-${j}.secret.json`);
  const names = [publicFile, ...shares, 'transcript.json'];
  prepareFolder(folder, names);
  return (texts) => {
    writeNewFiles(
      folder,
      names.map((name, i) => ({ name, text: at(texts, i), secret: shares.includes(name) })),
    );
    return `wrote ${plural(names.length, 'file')} to ${folder}`;
  };
}
