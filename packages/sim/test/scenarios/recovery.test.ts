// A replica that has lost its log takes part again only once its reports cannot deny what it had signed.
import { expect, test } from 'vitest';
import { expectWhole, openCheckpointed, passCheckpoints } from './script/checkpoints.ts';

test('a checkpoint beyond its no-op does not let a replica report under an old START', () => {
  const stage = openCheckpointed();
  const endView = () => {
    const { view } = stage;
    stage.reboot(stage.primary);
    stage.runUntil(() => stage.view > view);
    stage.write('more');
    stage.wait(1);
  };
  endView();
  const start = stage.host(1).state!.start!;
  endView();
  const certificate = stage.host(0).state!.receipt!;
  expect(certificate.statements.map(({ signer }) => signer)).toContain(0);
  stage.powerOff(0);
  stage.host(0).disk.setAside();
  stage.write('without');

  // All that it hears is what a peer that lags would tell it, and a checkpoint.
  const hear = stage.rewrite({ to: 0 }, (message) =>
    message.type === 'entries' ? [] : [message.type === 'start' ? { ...message, start } : message],
  );
  const fetch = stage.drop({ from: 0, type: 'fetch' });
  stage.powerOn(0);
  stage.wait(4);
  passCheckpoints(stage, 2);
  fetch();
  stage.runUntil(() => stage.noted(0, 'load').length > 0);
  stage.wait(1);

  const earlier = stage.sent({ from: 0, type: 'report' }).length;
  stage.reboot(stage.primary);
  stage.wait(4);
  for (const { report } of stage.sent({ from: 0, type: 'report' }).slice(earlier)) {
    const evidence = [{ type: 'omission', signed: report.header, certificate } as const];
    stage.send(stage.host(1), [stage.host(2)], { type: 'faults', evidence, pardons: [] });
  }
  stage.wait(1);
  expect(stage.host(0).state!.recovered).toBe(false);
  hear();
  expectWhole(stage);
});
