// What a ceremony can be for. Everything else asks this table, and never compares a purpose's name.

/** What a ceremony makes. src/services/products.ts has the steps and the files of each. */
export type Product = 'key' | 'modulus';

interface Traits {
  readonly product: Product;
  /** Whether holders end with shares. Without them there is no threshold, and nothing to save. */
  readonly hasShares: boolean;
  /** What holders will decrypt, and so what the key can be used for. */
  readonly decrypts: 'numbers' | 'tallies' | 'nothing';
  /** The name of the public file in a folder. */
  readonly publicFile: string;
}

const KEY = { product: 'key', hasShares: true, publicFile: 'public-key.json' } as const;

export const PURPOSES = {
  general: { ...KEY, decrypts: 'numbers' },
  tallies: { ...KEY, decrypts: 'tallies' },
  modulus: {
    product: 'modulus',
    hasShares: false,
    decrypts: 'nothing',
    publicFile: 'modulus.json',
  },
} as const satisfies Record<string, Traits>;

export type Purpose = keyof typeof PURPOSES;

/** The purposes of a Paillier key. */
export type KeyPurpose = {
  [P in Purpose]: (typeof PURPOSES)[P]['product'] extends 'key' ? P : never;
}[Purpose];

export function traitsOf({ purpose }: { readonly purpose: Purpose }): Traits {
  return PURPOSES[purpose];
}

export function isKeyPurpose(purpose: Purpose): purpose is KeyPurpose {
  return PURPOSES[purpose].product === 'key';
}

export const PURPOSE_NAMES = Object.keys(PURPOSES) as Purpose[];
export const KEY_PURPOSES = PURPOSE_NAMES.filter(isKeyPurpose);
