/** Loaded late, because it allows a tiny key size that the readers of files must not see. */
export function tinyRooms(): Promise<typeof import('../../src/testing/holders.ts')> {
  return import('../../src/testing/holders.ts');
}
