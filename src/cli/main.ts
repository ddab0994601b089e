// Each command's code loads only when it is asked for, so this file imports nothing ahead.
const { runProgram } = await import('./program.ts');
await runProgram(process.argv.slice(2));

export {};
