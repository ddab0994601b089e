import type { Filter } from '../filter.ts';
import { SQUEEZE_SPACES } from './common.ts';

const FOLLOWS = /(^| )logs (.* )?-\w*f\b/;

export const CLOUD_FILTERS: readonly Filter[] = [
  {
    name: 'docker list',
    shape: 'table',
    commands: ['docker|podman ps', 'docker|podman images', 'docker compose ps'],
    unless: /--format|(^| )-\w*q/,
  },
  {
    name: 'docker build',
    shape: 'build',
    commands: ['docker|podman build', 'docker compose build'],
    signature: /^#\d+ \[internal\] load /m,
    // What a step printed stays, without its step number and time.
    rewrite: [[/^(?:#\d+ )?\d+\.\d{1,3} (?=\S)/gm, ' ']],
    drop: [
      /^#\d+ (DONE [\d.]+s|CACHED|\.\.\.)$|^ ---> |^Removing intermediate container/,
      /^#\d+ (\[(\S+ )?internal\]|transferring|sha256:|extracting|resolve|exporting|unpacking|building with)/,
    ],
  },
  {
    name: 'docker transfer',
    shape: 'install',
    commands: ['docker|podman pull', 'docker|podman push', 'docker compose up -d|--detach'],
    drop: [
      /^ ?[\da-f]{12}:? (Pulling fs layer|Waiting|Downloading|Verifying Checksum|Download complete|Extracting|Pull complete|Already exists|Preparing|Pushed|Layer already exists)/,
      /^ (Container|Network|Volume) \S+ +(Creating|Created|Starting|Recreate|Recreated|Waiting) *$/,
    ],
  },
  {
    name: 'logs',
    shape: 'log',
    commands: ['docker|podman logs', 'docker compose logs', 'kubectl logs'],
    unless: FOLLOWS,
  },
  {
    name: 'kubectl get',
    shape: 'table',
    commands: ['kubectl get'],
    unless: /(^| )(-w|--raw|(-o|--output)(?![= ]?wide))/,
  },
  {
    name: 'kubectl describe',
    shape: 'listing',
    commands: ['kubectl describe'],
    rewrite: [SQUEEZE_SPACES],
    drop: [/^ *-+( -+)+$/],
  },
  {
    name: 'kubectl apply',
    shape: 'install',
    commands: ['kubectl apply'],
    unless: /(^| )(-o|--output)/,
    count: /^\S+\/\S+ unchanged$/,
  },
  { name: 'helm list', shape: 'table', commands: ['helm list|ls'] },
  {
    name: 'helm',
    shape: 'install',
    commands: ['helm install', 'helm upgrade', 'helm lint'],
    drop: [/^(LAST DEPLOYED: |TEST SUITE: None|\[INFO\] .*icon is recommended)/],
  },
  {
    name: 'terraform',
    shape: 'install',
    commands: [
      'terraform|tofu init',
      'terraform|tofu validate',
      'terraform|tofu plan',
      'terraform|tofu apply|destroy -auto-approve',
    ],
    rewrite: [
      [/^│ ?|^[╷╵]$/gm, ''],
      [/(?<=\S) {2,}= /g, ' = '],
    ],
    drop: [
      /^\S+: (Refreshing state|Reading|Creating|Modifying|Destroying|Still \w+)\.\.\.|^\S+: Read complete after/,
      /^(You may now begin working|any changes that are required for|should now work\.$|If you ever set or change modules)/,
      /^(rerun this command to reinitialize|commands will detect it|\w+ used the selected providers|plan\. Resource actions)/,
      /^(Note: You didn't use the -out|guarantee to take exactly these)|^ {2}(\+ create|~ update in-place|- destroy)$/,
      /^Initializing .*\.\.\.$|^- (Finding|Installing) |^ +\+ \S+ = \(known after apply\)$|^ +# \(\d+ unchanged \w+ hidden\)$/,
    ],
  },
];
