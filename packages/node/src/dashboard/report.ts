import * as v from 'valibot';

const amount = v.pipe(v.number(), v.minValue(0), v.maxValue(Number.MAX_SAFE_INTEGER));
const count = v.pipe(amount, v.integer());
const text = v.pipe(v.string(), v.maxLength(400));

/** The part of `Metrics` that the dashboard shows. */
const report = v.object({
  role: v.picklist(['primary', 'follower', 'passive', 'recovering', 'standby']),
  ready: v.boolean(),
  problem: v.optional(text),
  margin: v.object({ untilQuorumLoss: count, untilAnarchy: count }),
  replicas: v.array(v.object({ id: text, condition: text, delayMs: v.nullable(amount) })),
  faults: v.array(v.object({ replica: text, kind: text, view: count })),
  applied: count,
  lag: v.object({ entries: count }),
  checkpoint: count,
  totals: v.object({ calls: count }),
  recentViews: v.array(v.object({ time: count, epoch: count, view: count, reason: text, explanation: text })),
});

export type Report = v.InferOutput<typeof report>;

/** Gives undefined for anything else that a replica may have sent. */
export function parseReport(json: string): Report | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), report), json);
  return parsed.success ? parsed.output : undefined;
}
