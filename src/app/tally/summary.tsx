import type { ReactNode } from 'react';
import { listed } from '../../codec/text.ts';
import { askedRows, type TallyFacts } from '../../tally/facts.ts';
import { CodeFact, Fact, Facts } from '../parts/facts.tsx';
import { Notice } from '../parts/notice.tsx';

interface TallySummaryProps {
  tally: TallyFacts;
  /** The form shows what is asked. */
  besideForm?: boolean;
}

/** What a tally asks, what it reveals and who can reveal it. */
export function TallySummary({ tally, besideForm }: TallySummaryProps): ReactNode {
  const { key, reveals, invited, code } = tally;
  return (
    <>
      <Facts>
        {!besideForm &&
          askedRows(tally.definition).map(([label, items]) => (
            <Fact key={label} name={label}>
              {items.map((item) => (
                <div key={item}>
                  <bdi>{item}</bdi>
                </div>
              ))}
            </Fact>
          ))}
        <Fact name="What is revealed">{reveals}</Fact>
        <Fact
          name="The holders"
          hint={`If ${key.threshold} of them agreed to cheat, they could read a single entry.`}
        >
          Any {key.threshold} of {listed(key.holders)}
        </Fact>
        <CodeFact
          name="Fingerprint"
          hint="Anyone can make a key under those names, so confirm this with one of the holders."
        >
          {key.fingerprint}
        </CodeFact>
        <Fact name="Who may enter">
          {invited > 0 ? `${invited.toLocaleString('en')} invited people` : 'Anyone with the link'}
        </Fact>
        <CodeFact name="Tally code" hint="Everyone who takes part should see the same code.">
          {code}
        </CodeFact>
      </Facts>
      {key.rehearsal && (
        <Notice tone="warning">
          <strong>This is a rehearsal.</strong> One computer made the whole key, so enter nothing
          that is really secret.
        </Notice>
      )}
    </>
  );
}
