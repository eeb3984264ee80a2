import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { absent } from './fields.ts';
import { defineFormat } from './format.ts';

const same = { fromFields: (fields) => fields, toFields: (value) => value };
const format = defineFormat({
  kind: 'pet',
  noun: 'pet',
  maxBytes: 100,
  earlier: [
    {
      schema: z.strictObject({ called: z.string() }),
      fromFields: ({ called }) => ({ name: called }),
    },
    {
      schema: z.strictObject({ name: z.string(), age: absent }),
      holds: ({ age }) => !age,
      ...same,
    },
  ],
  schema: z.strictObject({ name: z.string(), age: z.optional(z.int()) }),
  ...same,
});
const file = (version, fields) => ({ format: 'keymoot/pet', version, ...fields });

test('each version has its own reader', () => {
  expect(format.read(file(1, { called: 'Rex' }))).toEqual({ name: 'Rex' });
  expect(format.read(file(2, { name: 'Rex' }))).toEqual({ name: 'Rex' });
  expect(format.read(file(3, { name: 'Rex', age: 3 }))).toEqual({ name: 'Rex', age: 3 });
});

test('a value is written in the earliest version that is still written and can hold it', () => {
  expect(format.write({ name: 'Rex', age: undefined })).toEqual(file(2, { name: 'Rex' }));
  expect(format.write({ name: 'Rex', age: 3 })).toEqual(file(3, { name: 'Rex', age: 3 }));
});

test.each([
  [file(1, { name: 'Rex' }), '"called" field'],
  [file(2, { name: 'Rex', age: 3 }), '"age" field'],
  [file(3, { name: 'Rex' }), '"version" field'],
  [file(4, { name: 'Rex' }), 'newer version'],
])('%j is refused', (json, cause) => {
  expect(() => format.read(json)).toThrow(cause);
});
