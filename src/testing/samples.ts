import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRefusal, type KeymootError } from '../codec/error.ts';

export const SAMPLES = join(import.meta.dirname, '../../fixtures/v1');

export const LIST_VALUES = ['14', '0', '-27', '123456789012345678901234567890'];

export function sampleSharePath(holder: number): string {
  return join(SAMPLES, `share-${holder}.secret.json`);
}

export function sampleText(name: string): string {
  return readFileSync(join(SAMPLES, name), 'utf8');
}

export function sampleJson(name: string): Record<string, unknown> {
  return JSON.parse(sampleText(name));
}

export function sample(name: string): File {
  return new File([sampleText(name)], name);
}

/** A sample with some of its top-level fields replaced. */
export function sampleWith(name: string, fields: Record<string, unknown>): File {
  return new File([JSON.stringify({ ...sampleJson(name), ...fields })], name);
}

/** The refusal that `work` ends in. Success, or any other error, fails the test. */
export async function refusal(work: Promise<unknown>): Promise<KeymootError> {
  try {
    await work;
  } catch (error) {
    if (isRefusal(error)) return error;
    throw error;
  }
  throw new Error('It was accepted.');
}
