import { anyOf, type Filter } from '../filter.ts';

export const PYTHON_FILTERS: readonly Filter[] = [
  {
    name: 'pytest',
    shape: 'test',
    commands: ['pytest|py.test'],
    passed: /^=* ?\d+ passed.* in \d/m,
    failed: /^=* ?(\d+ \w+, )*\d+ (failed|errors?)\b.* in \d/m,
    drop: anyOf(
      /^(platform \w+ --|rootdir:|configfile:|plugins:|cachedir:|collect(ed|ing) )/,
      /^\S+::.* PASSED +\[ *\d+%\]$/,
    ),
    sections: [{ from: /^=+ (FAILURES|ERRORS) =+$/ }],
  },
];
