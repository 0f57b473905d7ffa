import { XPaxosError } from './errors.ts';
import type { LogEntry, Logger } from './ports.ts';

const LEVELS = ['info', 'warn', 'error'] as const;

/** Every event with its level. The names are stable, and docs/operating.md lists their fields. */
export const LOG_EVENTS = {
  serving: 'info',
  stopping: 'info',
  stopped: 'error',
  members_changed: 'info',
  address_changed: 'warn',
  exiting: 'error',
  view_left: 'info',
  view_started: 'info',
  peer_unreachable: 'warn',
  fault_proven: 'error',
  results_differ: 'error',
  machine_failed: 'error',
  machine_upgraded: 'info',
  diverged: 'error',
  repaired: 'info',
  recovering: 'warn',
  recovered: 'info',
  checkpoint_fetching: 'info',
  checkpoint_loading: 'info',
  checkpoint_loaded: 'info',
  checkpoint_unstable: 'warn',
  disk_damaged: 'warn',
  certificate_reloaded: 'info',
  certificate_kept: 'warn',
} as const satisfies Record<string, LogEntry['level']>;

/** A logger that hands everything to `entry`. What is logged without a name is the event `message`. */
export function entryLogger(entry: (logged: LogEntry) => void): Logger {
  const at = (level: LogEntry['level']) => (message: string) =>
    entry({ level, event: 'message', message, fields: {} });
  return { entry, info: at('info'), warn: at('warn'), error: at('error') };
}

/** All replicas may share the logger's fault, such as a full disk, and none may stop for it. */
export function harmless(logger: Logger | undefined): Logger | undefined {
  if (logger === undefined) return undefined;
  if (LEVELS.some((level) => typeof (logger as Partial<Logger> | null)?.[level] !== 'function')) {
    throw new XPaxosError(
      'BAD_CONFIG',
      '"logger" must have the methods info, warn and error, as console does.',
    );
  }
  return entryLogger((logged) => {
    try {
      if (logger.entry) logger.entry(logged);
      else logger[logged.level](logged.message);
    } catch {
      // There is nowhere left to report it.
    }
  });
}

export function logEvent(
  logger: Logger | undefined,
  event: keyof typeof LOG_EVENTS,
  message: string,
  fields: LogEntry['fields'] = {},
): void {
  const level = LOG_EVENTS[event];
  if (logger?.entry) logger.entry({ level, event, message, fields });
  else logger?.[level](message);
}
