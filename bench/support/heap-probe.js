// Loaded into a server with --expose-gc. On SIGUSR2 it prints the bytes that a full collection leaves in use.
process.on('SIGUSR2', async () => {
  // Buffers and finalisers are let go a turn after the collection that finds them.
  for (let pass = 0; pass < 3; pass++) await globalThis.gc({ execution: 'async' });
  const { heapUsed, external } = process.memoryUsage();
  process.stdout.write(`retained ${heapUsed + external}\n`);
});
