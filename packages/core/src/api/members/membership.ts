import type { ClientCore } from '../../client/client-core.ts';
import type { Cluster } from '../../config/cluster.ts';
import { parseMemberPart } from '../../config/parse.ts';
import { XPaxosError } from '../../errors.ts';
import type { Crypto, Transport } from '../../ports.ts';
import { CALL_OPTIONS } from '../calls.ts';
import { badOption, checkOptions } from '../options.ts';
import { Changer } from './changer.ts';
import * as plans from './plans.ts';
import type { ChangeOptions, Membership, NewKey } from './types.ts';

export function newKey(crypto: Crypto): NewKey {
  const secretKey = crypto.random(32);
  return { key: { version: 1, secretKey }, publicKey: crypto.signer(secretKey).publicKey };
}

function checkId(id: unknown): string {
  if (typeof id === 'string') return id;
  throw badOption('id', 'the id of a member, such as "r1"');
}

function checkIds(ids: unknown): string[] {
  const list = [ids].flat().map(checkId);
  if (list.length === 0) throw badOption('ids', 'a list of at least one id');
  return [...new Set(list)];
}

export function membershipOf(core: ClientCore, checkLinks: Transport['check']): Membership {
  const change = async (options: ChangeOptions | undefined, plan: () => plans.Plan): Promise<Cluster> => {
    checkOptions(options, [...CALL_OPTIONS, 'onProgress']);
    if (!['undefined', 'function'].includes(typeof options?.onProgress))
      throw badOption('onProgress', 'a function');
    const { signer, verifier } = core.options;
    if (verifier.roster.callerOf(signer.publicKey)?.role !== 'admin')
      throw new XPaxosError('UNAUTHORIZED', 'Only an admin may change the members. Use the admin key.');
    return new Changer(core, checkLinks, options).follow(plan());
  };
  return {
    async file(options) {
      checkOptions(options, CALL_OPTIONS);
      return new Changer(core, checkLinks, options).follow(() => undefined);
    },
    add: (replica, options) => change(options, () => plans.add(parseMemberPart('replica', replica))),
    promote: (ids, options) => change(options, () => plans.promote(checkIds(ids))),
    replace: (old, next, options) =>
      change(options, () =>
        plans.replace(checkId(old), typeof next === 'string' ? next : parseMemberPart('replica', next)),
      ),
    remove: (ids, options) => change(options, () => plans.remove(checkIds(ids))),
    rotate: (id, key, options) =>
      change(options, () => plans.rotate(checkId(id), parseMemberPart('key', key))),
    move: (id, address, options) =>
      change(options, () => plans.move(checkId(id), parseMemberPart('address', { address }).address)),
    lead: (id, options) => change(options, () => plans.lead(checkId(id))),
    addClient: (client, options) => change(options, () => plans.addClient(parseMemberPart('client', client))),
    revokeClient: (id, options) => change(options, () => plans.revokeClient(checkId(id))),
  };
}
