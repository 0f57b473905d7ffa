/** `relayed` is loopback with every link through the relay, which counts what passes. */
export const TOPOLOGIES = ['loopback', 'wide-area', 'relayed'] as const;
export type Topology = (typeof TOPOLOGIES)[number];

/** Low enough that the uplink, and not a small machine's CPU, is the limit. */
export const DEFAULT_UPLINK = 100;

// The round trips, placements and Δ are from Liu et al., "XFT: Practical Fault Tolerance Beyond Crashes", OSDI 2016:
// its Tables 3 and 4, and sections 5.1 and 5.2.
export const WIDE_AREA_DELTA_MS = 1250;
const SITES_AT_T1 = ['CA', 'VA', 'JP', 'EU'] as const;
const SITES = ['CA', 'OR', 'VA', 'JP', 'EU', 'AU', 'SG'] as const;
export type Site = (typeof SITES)[number];

const ROUND_TRIP_MS: Partial<Record<`${Site} ${Site}`, number>> = {
  'CA VA': 88,
  'CA JP': 120,
  'CA EU': 174,
  'CA AU': 186,
  'VA JP': 179,
  'VA EU': 92,
  'VA AU': 268,
  'JP EU': 287,
  'JP AU': 137,
  'EU AU': 342,
  // The paper uses Oregon and Singapore, but gives no times for them. These two are assumed.
  'CA OR': 20,
  'JP SG': 70,
};

/** Towards every other site, those two are given their neighbour's times. */
const NEIGHBOURS: Partial<Record<Site, Site>> = { OR: 'CA', SG: 'JP' };

/** The clients are at the site of replica 0. Beyond seven replicas, sites are shared. */
export function siteOf(replica: number, t: number): Site {
  const sites = t === 1 ? SITES_AT_T1 : SITES;
  return sites[replica % sites.length]!;
}

export function roundTripMs(a: Site, b: Site): number {
  if (a === b) return 0;
  const known = ROUND_TRIP_MS[`${a} ${b}`] ?? ROUND_TRIP_MS[`${b} ${a}`];
  return known ?? roundTripMs(NEIGHBOURS[a] ?? a, NEIGHBOURS[b] ?? b);
}
