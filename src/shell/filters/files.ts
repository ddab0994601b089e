import type { Filter } from '../filter.ts';

export const FILE_FILTERS: readonly Filter[] = [
  {
    name: 'ls',
    shape: 'listing',
    commands: ['ls'],
    // Only the long form, and only in English: other locales order the fields differently.
    rewrite: [
      [
        /^([-dl][-rwxsStT]{9}\S?) +\d+ (\S+) +(\S+) +([\d.]+[KMGT]?) ([A-Z][a-z]{2}) +(\d+) +([\d:]+) /gm,
        '$1 $2 $3 $5 $6 $7: $4 ',
      ],
    ],
    unless: /^(?!(.* )?-\w*l)/,
    heading: /^[-dl][-rwxsStT]{9}.*?\d: /,
  },
  {
    name: 'find',
    shape: 'listing',
    commands: ['find', 'git ls-files'],
    unless: /(^| )-(exec|execdir|ok|okdir|printf|print0|ls|z|s)\b/,
    heading: /^.*\/(?=.)/,
  },
  {
    name: 'grep',
    shape: 'listing',
    commands: ['grep|egrep', 'rg', 'git grep'],
    // Without line numbers, there is no telling a file's name from a match. Such output is the data.
    unless: /^(?!(.* )?(-[a-zA-Z]*n[a-zA-Z]*|--line-number)( |$))|(^| )-[a-zA-Z]*[ohzZ]/,
    heading: /^(?!\d+:)[^\s:]+:(?=\d+:)/,
  },
  {
    name: 'tree',
    shape: 'listing',
    commands: ['tree'],
    unless: /(^| )-[JXH]/,
    rewrite: [[/(?<=^[│├└─ \u00a0]{0,120})[│├└ ][─ \u00a0]{2} /gm, ' ']],
  },
];
