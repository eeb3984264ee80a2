// Makes a key over a channel of your own. Here it is an EventEmitter, and so a rehearsal. In real
// use each holder runs on its own machine, and the channel is a socket, a queue or a relay.
//
//   node examples/own-channel.js [BITS]
import { EventEmitter } from 'node:events';
import { safetyWords, takeSeat } from 'keymoot';

const wire = new EventEmitter();

function channelOf(self) {
  return {
    send: (to, message) => wire.emit(`to ${to}`, self, message),
    listen(receive) {
      wire.on(`to ${self}`, receive);
      return () => wire.off(`to ${self}`, receive);
    },
  };
}

// Each holder takes a seat, and tells the others its public `holder`.
const seats = ['Clinic', 'Registry', 'University'].map(takeSeat);
const terms = {
  holders: seats.map((seat) => seat.holder),
  threshold: 2,
  bits: Number(process.argv[2] ?? 2048),
  rehearsal: true,
};
console.log(`To compare by voice: ${safetyWords(terms).join(' ')}`);

const made = await Promise.all(seats.map((seat, i) => seat.makeKey(terms, channelOf(i + 1))));
const [clinic, , university] = made.map(({ share }) => share);

const key = clinic.publicKey;
const total = await (await key.encrypt(14)).add(await key.encrypt(27));
const { values } = await total.reveal([await clinic.answer(total), await university.answer(total)]);
console.log(`Total: ${values}`);
