// Federated learning: a server adds its clients' model updates without seeing any one of them.
//
//   node examples/secure-aggregation.js KEY_FOLDER
import { askHolders, key } from './committee.js';

const updates = [
  [0.1204, -0.5312, 0.0007, 0.9, -0.25],
  [-0.0311, -0.4478, 0.0102, 0.75, 0.125],
  [0.2046, -0.6009, -0.0054, 1.3, 0.0625],
  [0.0561, -0.3901, 0.0021, 0.8, -0.5],
];

// Public: every weight lies within ±1, has four places, and up to 1,000 updates are added. Packing
// then fits about 80 weights in each ciphertext.
const pack = { limit: '1.0000', room: 1000 };

/** Keymoot never rounds a number, so a client clips and rounds its floats itself. */
async function client(update) {
  const weights = update.map((weight) => Math.max(-1, Math.min(1, weight)).toFixed(4));
  return (await key.encrypt(weights, { pack })).save();
}

async function server(uploads) {
  const [first, ...rest] = await Promise.all(uploads.map((upload) => key.load(upload)));
  const sum = await first.add(rest);
  // The holders must trust the server that this is the sum, and not one client's update.
  return sum.reveal(await askHolders(await sum.save()));
}

const { values } = await server(await Promise.all(updates.map(client)));
console.log(`Sum of ${updates.length} updates: ${values.join(' ')}`);
