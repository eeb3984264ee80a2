export function times<T>(count: number, make: (index: number) => T): T[] {
  // Several times faster than Array.from, and the search makes its every list here.
  const list: T[] = [];
  for (let index = 0; index < count; index++) list.push(make(index));
  return list;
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
