import { expect, test } from 'vitest';
import { commaList, wholeNumber, wholeNumberList } from './options.ts';

test.each([
  ['a,b', ['a', 'b']],
  ['"Yes, please", "No, ""thanks""" ,c', ['Yes, please', 'No, "thanks"', 'c']],
  ['Yes\\, please,No', ['Yes, please', 'No']],
  ['"Jaws" again,5" nails', ['"Jaws" again', '5" nails']],
  [',a,', ['', 'a', '']],
])('the list %s is split', (typed, items) => {
  expect(commaList(typed)).toEqual(items);
});

test('a list that is given again adds to the first', () => {
  expect(commaList('c', commaList('a,b'))).toEqual(['a', 'b', 'c']);
  expect(wholeNumberList('3', wholeNumberList('1, 2'))).toEqual([1, 2, 3]);
});

test.each(['120,45', '1.000', '1e3', '0x10', '1 000', '12abc', '-3', ''])(
  '%j is no whole number',
  (typed) => {
    expect(() => wholeNumber(typed)).toThrow(/whole number/);
  },
);
