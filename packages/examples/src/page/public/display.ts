import type { ClusterFile, ReceiptEvent, ViewEvent } from 'xpaxos';

const RECEIPTS_SHOWN = 8;

const byId = (id: string): HTMLElement => document.getElementById(id)!;

/** `append` takes a string as text, so nothing that a replica says can become markup. */
function element(tag: string, className: string, ...content: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

export function onAdd(add: (amount: number) => void): void {
  for (const button of document.querySelectorAll('button')) {
    button.addEventListener('click', () => add(Number(button.value)));
    button.disabled = false;
  }
}

export function showCount(value: number): void {
  byId('count').textContent = value.toLocaleString('en');
}

export function showCalls({ waiting, confirmed }: { waiting: number; confirmed: number }): void {
  byId('calls').textContent = `${confirmed} confirmed, ${waiting} waiting`;
}

export function showProblem(message: string): void {
  byId('problem').textContent = message;
}

export function showView({ view, primary, group }: ViewEvent, replicas: ClusterFile['replicas']): void {
  byId('view').textContent = String(view);
  byId('primary').textContent = primary;
  byId('replicas').replaceChildren(
    ...replicas.map(({ id, address }) => {
      const role = id === primary ? 'primary' : group.includes(id) ? 'follower' : 'outside';
      const label = role === 'outside' ? 'not in the group' : role;
      return element(
        'li',
        role,
        element('b', '', id),
        element('code', '', address),
        element('span', '', label),
      );
    }),
  );
}

let verified = 0;
let latest = { identity: '', times: 0 };

export function showReceipt({ kind, view, position, head, signers }: ReceiptEvent): void {
  const rows = byId('receipts');
  // An idle watch reads again and again, which would push every write out of sight.
  const identity = `${kind} ${view} ${head}`;
  latest = { identity, times: identity === latest.identity ? latest.times + 1 : 1 };
  if (latest.times > 1) rows.firstElementChild?.remove();
  rows.prepend(
    element(
      'tr',
      kind,
      element('td', 'verified', '✓ verified'),
      element('td', 'kind', latest.times > 1 ? `${kind} ×${latest.times}` : kind),
      element('td', 'view', String(view)),
      element('td', '', String(position)),
      element('td', 'head', element('code', '', `${head.slice(0, 16)}…`)),
      element('td', '', ...signers.map((signer) => element('span', 'signer', signer))),
    ),
  );
  rows.children[RECEIPTS_SHOWN]?.remove();
  byId('verified').textContent = `${++verified} verified`;
}
