/** Only the first signal is caught, so a second one ends a stop that hangs. */
export function firstSignal(signals: readonly NodeJS.Signals[] = ['SIGTERM', 'SIGINT']): Promise<string> {
  return new Promise((resolve) => {
    const caught = (signal: string): void => {
      for (const name of signals) process.off(name, caught);
      resolve(signal);
    };
    for (const name of signals) process.on(name, caught);
  });
}
