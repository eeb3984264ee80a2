import * as z from 'zod/mini';
import { KeymootError } from '../codec/error.ts';
import { toPlainText } from '../codec/text.ts';

export type Json = Readonly<Record<string, unknown>>;

/** One kind of file: how to read it strictly and how to write it. */
export interface Format<T> {
  readonly kind: string;
  /** What people call it, as in "this is a …". */
  readonly noun: string;
  readonly maxBytes: number;
  /** Checks the shape alone. Whether signatures and proofs hold is checked on loading. */
  read(json: Json): T;
  write(value: T): Json;
}

/** One version of a kind of file. */
interface VersionSpec<T, Schema extends z.ZodMiniType> {
  /** Every field but `format` and `version`. */
  readonly schema: Schema;
  fromFields(fields: z.output<Schema>): T;
}

interface Writer<T, Schema extends z.ZodMiniType> {
  toFields(value: T): z.output<Schema>;
}

/** A version before the latest. Values that it `holds` are still written in it, so that older releases open them. */
export type EarlierVersion<T, Schema extends z.ZodMiniType = z.ZodMiniType> = VersionSpec<
  T,
  Schema
> &
  ((Writer<T, Schema> & { holds(value: T): boolean }) | { holds?: undefined });

interface FormatSpec<T, Schema extends z.ZodMiniType>
  extends Omit<Format<T>, 'read' | 'write'>,
    VersionSpec<T, Schema>,
    Writer<T, Schema> {
  /** From version 1 on. The rest of the spec is the version after the last of these. */
  readonly earlier?: readonly EarlierVersion<T>[];
}

export function defineFormat<T, Schema extends z.ZodMiniType>(
  spec: FormatSpec<T, Schema>,
): Format<T> {
  const { kind, noun, maxBytes, earlier = [] } = spec;
  const versions = [...earlier, { ...spec, holds: () => true }] as EarlierVersion<T>[];
  const versionFor = (value: T): number => versions.findIndex(({ holds }) => holds?.(value)) + 1;
  return {
    kind,
    noun,
    maxBytes,
    read({ format, version, ...fields }) {
      if (format !== `keymoot/${kind}`) throw damagedField(noun, ['format']);
      if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) {
        throw damagedField(noun, ['version']);
      }
      const reader = versions[version - 1];
      if (!reader) {
        throw new KeymootError(
          `This ${noun} is from a newer version of Keymoot (format version ${version}), so update Keymoot to open it.`,
        );
      }
      const result = z.safeParse(reader.schema, fields);
      if (result.success) {
        const value = reader.fromFields(result.data);
        if (versionFor(value) < version) throw damagedField(noun, ['version']);
        return value;
      }
      const [issue] = result.error.issues;
      if (issue?.code !== 'unrecognized_keys') throw damagedField(noun, issue?.path ?? []);
      throw new KeymootError(`The ${noun} is damaged: it has a field that does not belong there.`);
    },
    write(value) {
      const version = versionFor(value);
      const { schema, toFields } = versions[version - 1] as VersionSpec<T, Schema> &
        Writer<T, Schema>;
      return { format: `keymoot/${kind}`, version, ...(z.encode(schema, toFields(value)) as Json) };
    },
  };
}

/** Names the field and never quotes its value, which may be a secret. */
export function damagedField(noun: string, path: readonly PropertyKey[]): KeymootError {
  const field = toPlainText(path.join('.'));
  return new KeymootError(`The ${noun} is damaged: its "${field}" field is missing or malformed.`);
}

/** A field that holds a whole file of another kind. */
export function embedded<T>(format: Format<T>): z.ZodMiniType<T, Json> {
  return z.codec(z.record(z.string(), z.unknown()), z.custom<T>(), {
    decode: (json) => format.read(json),
    encode: (value) => format.write(value),
  });
}

type Mapping<T, Fields> = { fromFields(fields: Fields): T; toFields(value: T): Fields };

/** For a file whose fields are its value's. */
export function asIs<T>(): Mapping<T, T> {
  return { fromFields: (fields) => fields, toFields: (value) => value };
}

/** The same, but for the key's id, which a file calls `kid`. */
export function byKid<T extends { keyId: string }>(): Mapping<
  T,
  Omit<T, 'keyId'> & { kid: string }
> {
  return {
    fromFields: ({ kid, ...same }) => ({ ...same, keyId: kid }) as unknown as T,
    toFields: ({ keyId, ...same }) => ({ ...same, kid: keyId }),
  };
}
