// Loaded into each process of the soak, and so plain JavaScript. On SIGUSR2 it says what survives collection.
process.on('SIGUSR2', async () => {
  process.getBuiltinModule('v8').setFlagsFromString('--expose-gc');
  const collect = process.getBuiltinModule('vm').runInNewContext('gc');
  // Finalizers free more between one collection and the next.
  for (let pass = 0; pass < 3; pass++) await new Promise(setImmediate).then(() => collect());
  console.error(`memory ${JSON.stringify(process.memoryUsage())}`);
});
