import type { Command } from 'commander';
import { KeymootError } from '../../codec/error.ts';
import { answerCheckUpFile, askCheckUp, reportOnCheckUp } from '../../services/custody/check-up.ts';
import { compute } from '../compute.ts';
import { table } from '../describe.ts';
import { readFiles } from '../input.ts';
import { keyOption } from '../options.ts';
import { type PassphraseOptions, takingShare, unlocked } from '../passphrase.ts';
import { tellIfSuperseded } from '../superseded.ts';
import { print, printFile, say } from '../terminal.ts';

export function checkUp(command: Command): void {
  command.description('find out who still has a working share, without decrypting anything');
  command
    .command('new')
    .description('print a check-up to send to the holders')
    .addOption(keyOption())
    .action(async (options: { key: string }) => {
      const [key] = await readFiles([options.key]);
      await printFile(await askCheckUp(key));
    });
  takingShare(command.command('answer'))
    .description('print your proof that you have your share')
    .argument('<CHECK-UP>', 'from "keymoot check-up new"')
    .action(async (path: string, options: { share: string } & PassphraseOptions) => {
      const [given, request] = await readFiles([options.share, path]);
      const share = await unlocked(given, options);
      await tellIfSuperseded(share);
      await printFile(
        await compute({ doing: 'Proving' }, (engine) => answerCheckUpFile(engine, share, request)),
      );
    });
  command
    .command('report')
    .description('say who has answered, and how many more losses the key can take')
    .addOption(keyOption())
    .argument('<CHECK-UP>', 'the check-up that the holders answered')
    .argument('[ANSWER...]', 'their answers, in any order')
    .action(report);
}

/** Fails unless enough holders have answered to decrypt, so that a script can raise the alarm. */
async function report(path: string, paths: string[], options: { key: string }): Promise<void> {
  const [keyFile, request, ...answers] = await readFiles([options.key, path, ...paths]);
  const { key, date, answered, spare, verdict, problems } = await compute(
    { doing: 'Checking' },
    (engine) => reportOnCheckUp(engine, keyFile, request, answers),
  );
  for (const problem of problems) say(problem);
  print([
    `Check-up of ${date}, on the key with fingerprint ${key.fingerprint}`,
    ...table(
      key.holders.map((name, i) => [
        `${i + 1}. ${name}`,
        answered[i] ? 'has a working share' : 'has not answered',
      ]),
    ),
  ]);
  if (spare < 0) throw new KeymootError(verdict);
  print([verdict]);
}
