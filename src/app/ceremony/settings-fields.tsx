import type { ReactNode } from 'react';
import { costOf, describeCost, fittingMultipliers, settingsFor } from '../../ceremony/choice.ts';
import {
  AIMS,
  type Aim,
  canAudit,
  DEFAULT_TEST,
  isCoordinated,
  KEY_SIZES,
  MAX_MESH_PARTIES,
  MAX_PARTIES,
  MIN_PARTIES,
  type MultiplierName,
  type Settings,
  TEST_NAMES,
  type TestName,
} from '../../ceremony/terms.ts';
import { between, Choice, Menu } from '../parts/fields.tsx';
import { AuditField } from './audit-field.tsx';

/** Chromium allows a page 500 connections in all, and a link that is rebuilt may count again. */
const MAX_BROWSER_PARTIES = 250;

const SIZE_HINTS: Readonly<Record<number, string>> = {
  2048: 'The usual size, and the quickest to make.',
  3072: 'For figures that must stay secret for many years. It takes several times as long.',
  4096: 'The widest margin. Making it can take minutes.',
};

const AIM_NAMES: Readonly<Record<Aim, string>> = {
  general: 'Any numbers',
  tallies: 'Polls and sums only',
  modulus: 'An RSA modulus alone',
};

const AIM_HINTS: Readonly<Record<Aim, string>> = {
  general:
    "Holders can open any encrypted number, even one person's. For secret votes or figures, choose polls and sums only.",
  tallies:
    "Holders reveal only the checked total of a poll or sum, and refuse anything that could be one person's entry.",
  modulus:
    'For accumulators and delay functions: a number that nobody can factor. There are no shares, and nothing can be decrypted.',
};

const METHOD_NAMES: Readonly<Record<MultiplierName | TestName, string>> = {
  shamir: 'Shamir sharing',
  replicated: 'Replicated sharing',
  ot: 'Oblivious transfer',
  lattice: 'Lattice encryption',
  'boneh-franklin': 'Boneh–Franklin',
  'miller-rabin': 'Miller–Rabin',
};

const WAYS = ['To one another', 'Through me, as coordinator'] as const;

interface SettingsFieldsProps {
  settings: Settings;
  onChange(settings: Settings): void;
}

export function SettingsFields({ settings, onChange }: SettingsFieldsProps): ReactNode {
  const change = (changes: Partial<Settings>): void => onChange(changed(settings, changes));
  const setPurpose = (purpose: Aim): void => {
    const keepsThreshold = purpose !== 'modulus' && settings.purpose !== 'modulus';
    change({ purpose, threshold: keepsThreshold ? settings.threshold : undefined });
  };
  return (
    <>
      <Choice
        label="What the key is for"
        options={AIMS}
        names={AIM_NAMES}
        value={settings.purpose}
        onChange={setPurpose}
        hint={`${AIM_HINTS[settings.purpose]} Everyone signs this choice, and it cannot be changed later.`}
      />
      <Menu
        label="Number of holders"
        options={between(MIN_PARTIES, MAX_BROWSER_PARTIES)}
        value={settings.parties}
        onChange={(parties) => change({ parties, threshold: undefined })}
        hint={
          isCoordinated(settings)
            ? `You coordinate, and are not counted. To hold a share too, open the link in another tab. The command “keymoot host” can coordinate up to ${MAX_PARTIES.toLocaleString('en')}.`
            : `Count yourself. With more than ${MAX_MESH_PARTIES}, everyone connects through you.`
        }
      />
      {settings.purpose !== 'modulus' && (
        <Threshold settings={settings} onChange={(threshold) => change({ threshold })} />
      )}
      <Choice
        label="Key size, in bits"
        options={KEY_SIZES}
        value={settings.bits}
        onChange={(bits) => change({ bits })}
        hint={SIZE_HINTS[settings.bits]}
      />
      <AuditField settings={settings} onChange={(audit) => change({ audit })} />
      <details>
        <summary>For experts</summary>
        <div className="stack loose">
          <Choice
            label="How shares are multiplied"
            options={fittingMultipliers(settings)}
            names={METHOD_NAMES}
            value={settings.multiplier}
            onChange={(multiplier) => change({ multiplier })}
            hint="These all resist the colluders that the threshold promises. The first is the cheapest."
          />
          <Choice
            label="How candidates are tested"
            options={TEST_NAMES}
            names={METHOD_NAMES}
            value={settings.test ?? DEFAULT_TEST}
            onChange={(test) => change({ test })}
            hint="The first is the faster. The result gets the same public certificate either way."
          />
          {settings.parties <= MAX_MESH_PARTIES && (
            <Choice
              label="How holders connect"
              options={WAYS}
              value={WAYS[settings.coordinated ? 1 : 0]}
              onChange={(way) => change({ coordinated: way === WAYS[1] || undefined })}
              hint="As a coordinator you hold no share, and holders need reach nobody but you."
            />
          )}
        </div>
      </details>
      <p className="hint" aria-live="polite">
        Making it takes {describeCost(settings)}.
      </p>
    </>
  );
}

/** An expert's multiplier stays for as long as it fits. Otherwise the cheapest is picked afresh. */
function changed(before: Settings, changes: Partial<Settings>): Settings {
  const wanted = { ...before, ...changes };
  const audit = canAudit(wanted) ? wanted.audit : undefined;
  const cheapest = settingsFor({ ...wanted, audit, multiplier: undefined });
  const wasChosen = before.multiplier !== fittingMultipliers(before)[0];
  const multiplier = changes.multiplier ?? (wasChosen ? before.multiplier : cheapest.multiplier);
  return fittingMultipliers(cheapest).includes(multiplier) ? { ...cheapest, multiplier } : cheapest;
}

interface ThresholdProps {
  settings: Settings;
  onChange(threshold: number): void;
}

function Threshold({ settings, onChange }: ThresholdProps): ReactNode {
  const Control = settings.parties > MAX_MESH_PARTIES ? Menu : Choice;
  return (
    <Control
      label="How many must agree to decrypt"
      hint={thresholdHint(settings)}
      options={between(2, settings.parties)}
      value={settings.threshold}
      onChange={onChange}
    />
  );
}

function thresholdHint(settings: Settings): string {
  const { parties, threshold } = settings;
  const usual = settingsFor({ ...settings, threshold: undefined, multiplier: undefined });
  const slower = costOf(settings).seconds > costOf(usual).seconds && threshold > usual.threshold;
  return [
    threshold === parties
      ? 'With everyone needed, one lost share file loses the key for good.'
      : 'A higher number is harder to abuse, and a lower one is harder to lose.',
    slower ? `A number above ${usual.threshold} takes longer to make.` : '',
  ].join(' ');
}
