const EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;

/** Calls `stop` at the first signal and sets the exit code. A second signal ends the process. Gives the undo. */
export function stopOnSignals(stop: () => void): () => void {
  let isStopping = false;
  const onSignal = (signal: keyof typeof EXIT_CODES): void => {
    process.exitCode = EXIT_CODES[signal];
    if (isStopping) process.exit();
    isStopping = true;
    stop();
  };
  for (const signal of Object.keys(EXIT_CODES)) process.on(signal, onSignal);
  return () => {
    for (const signal of Object.keys(EXIT_CODES)) process.off(signal, onSignal);
  };
}
