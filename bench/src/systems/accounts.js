// `transfer` credits before it checks, so one that is refused has to be undone.
import { Rejection } from '../../../dist/index.js';

export default {
  name: 'accounts',
  initial: () => ({ accounts: new Map() }),
  commands: {
    open({ accounts }, count) {
      for (let opened = 0; opened < count; opened++) accounts.set(accounts.size, { balance: 100 });
    },
    transfer({ accounts }, { from, to, amount }) {
      accounts.get(to).balance += amount;
      if (accounts.get(from).balance < amount) throw new Rejection('INSUFFICIENT_FUNDS');
      accounts.get(from).balance -= amount;
    },
  },
  queries: { balance: ({ accounts }, id) => accounts.get(id).balance },
};
