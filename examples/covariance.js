// Two parties each know one column about the same people. An analyst learns the covariance of the
// columns, and nothing else: not a value, and not even a column's mean.
//
//   node examples/covariance.js KEY_FOLDER
import { askHolders, holders, key } from './committee.js';

// Each party encrypts its own column, with the rows in an agreed order.
const hours = await key.encrypt(['2.5', '7.0', '4.0', '0.5', '6.0']);
const pulse = await key.encrypt([78, 61, 70, 84, 66]);

// The analyst computes n·Σxy − Σx·Σy. Paillier cannot multiply two ciphertexts, so the holders
// help, and see only masked numbers.
const n = hours.length;
const sumOf = (column) => column.dot(Array(n).fill(1), { limit: 1 });
const times = (x, y) => x.multiplyEncrypted(y, holders, askHolders);

const sumOfProducts = await sumOf(await times(hours, pulse));
const productOfSums = await times(await sumOf(hours), await sumOf(pulse));
const scaled = await (await sumOfProducts.multiply(n, { limit: n })).subtract(productOfSums);

const { values } = await scaled.reveal(await askHolders(await scaled.save()));
console.log(`Sample covariance: ${Number(values[0]) / (n * (n - 1))}`);
