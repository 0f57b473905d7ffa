import { nines, type NinesOptions } from '@xpaxos/core/public';
import { align } from './table.ts';

export function printNines({ json, ...options }: NinesOptions & { readonly json?: boolean }): void {
  const result = nines(options);
  const rows = (['cft', 'xft', 'bft'] as const).map((model) =>
    [
      model.toUpperCase(),
      (model === 'bft' ? 3 : 2) * options.t + 1,
      result.consistency[model],
      result.availability[model],
    ].map(String),
  );
  const heading = ['MODEL', 'REPLICAS', 'NINES OF CONSISTENCY', 'NINES OF AVAILABILITY'];
  console.log(json === true ? JSON.stringify(result) : align([heading, ...rows]).join('\n'));
}
