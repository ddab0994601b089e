// Each command's code loads only when it is asked for, so this file imports nothing ahead.
const args = process.argv.slice(2);
if (args[0] === '-c') void import('./wrap.ts').then(({ wrapCommand }) => wrapCommand(args.slice(1)));
else void import('./program.ts').then(({ runProgram }) => runProgram(args));

export {};
