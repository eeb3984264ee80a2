export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** 1, 2, …, count: holders are numbered from 1, as in the papers. */
export function oneTo(count: number): number[] {
  return times(count, (index) => index + 1);
}

/** `list[index]`, where a missing item is a bug. */
export function at<T>(list: readonly T[], index: number): T {
  const item = list[index];
  if (item === undefined) throw new RangeError('The list is too short.');
  return item;
}

export function chunks<T>(list: readonly T[], size: number): T[][] {
  return times(Math.ceil(list.length / size), (i) => list.slice(i * size, (i + 1) * size));
}
