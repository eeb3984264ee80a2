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

interface FormatSpec<T, Schema extends z.ZodMiniType> extends Omit<Format<T>, 'read' | 'write'> {
  /** The latest. */
  readonly version: number;
  /** The earliest version that can hold a value, where later ones only add optional fields. */
  versionFor?(value: T): number;
  /** Every field but `format` and `version`. */
  readonly schema: Schema;
  fromFields(fields: z.output<Schema>): T;
  toFields(value: T): z.output<Schema>;
}

export function defineFormat<T, Schema extends z.ZodMiniType>(
  spec: FormatSpec<T, Schema>,
): Format<T> {
  const { kind, noun, maxBytes, schema, versionFor = () => spec.version } = spec;
  return {
    kind,
    noun,
    maxBytes,
    read({ format, version, ...fields }) {
      if (format !== `keymoot/${kind}`) throw damagedField(noun, ['format']);
      if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) {
        throw damagedField(noun, ['version']);
      }
      if (version > spec.version) {
        throw new KeymootError(
          `This ${noun} is from a newer version of Keymoot (format version ${version}), so update Keymoot to open it.`,
        );
      }
      const result = z.safeParse(schema, fields);
      if (result.success) {
        const value = spec.fromFields(result.data);
        if (versionFor(value) !== version) throw damagedField(noun, ['version']);
        return value;
      }
      const [issue] = result.error.issues;
      if (issue?.code !== 'unrecognized_keys') throw damagedField(noun, issue?.path ?? []);
      throw new KeymootError(`The ${noun} is damaged: it has a field that does not belong there.`);
    },
    write(value) {
      const fields = z.encode(schema, spec.toFields(value)) as Json;
      return { format: `keymoot/${kind}`, version: versionFor(value), ...fields };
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
