// A service scores a client's features with a linear model. The service never sees the features or
// the score, and the client learns only the score. Enough scores do give a linear model away.
//
//   node examples/private-prediction.js
import { generatePrivateKey, loadPublicKey } from 'keymoot';

async function service(publicKeyText, featuresText) {
  const weights = ['0.042', '-1.250', '0.310', '2.000'];
  const intercept = '-3.5';
  const key = await loadPublicKey(publicKeyText);
  const features = await key.load(featuresText);
  // Each result is re-randomised, so its ciphertext says nothing of the weights.
  const score = await (await features.dot(weights)).addPlain(intercept);
  return score.save();
}

const client = await generatePrivateKey();
const features = await client.encrypt(['54', '1.8', '27.3', '-0.4']);
const reply = await service(await client.publicKey.save(), await features.save());
const { values } = await client.decrypt(await client.publicKey.load(reply));
console.log(`Score: ${values}`);
