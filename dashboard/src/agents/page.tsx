import { OctagonX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ago } from '../../../src/support/time.ts';
import { type OutputOf, useChange, useQuery } from '../api.ts';
import { count } from '../format.ts';
import { Button, Confirm, Dialog, Form, Select } from '../ui/controls.tsx';
import { Badge, Card, Empty, Loaded, PageHeader } from '../ui/layout.tsx';
import { Table } from '../ui/table.tsx';
import { AdminUnlock } from './admin-unlock.tsx';
import { AuditLog, LedgerCheck } from './records.tsx';

type Agent = OutputOf<'agents'>['agents'][number];
type Control = (args: Record<string, unknown>) => void;

const TONES = { active: 'good', paused: 'warn', blocked: 'bad' } as const;
const POLICIES = [
  ['full', 'Full access'],
  ['read_only', 'Read-only'],
  ['custom', 'Chosen tools'],
] as const;

export function Agents(): ReactNode {
  const status = useQuery('agents', {});
  const { change } = useChange('agents', 'audit');
  const control: Control = (args) => change('controlAgent', args);
  const isLocked = !status.data?.isAdmin;
  return (
    <>
      <PageHeader
        title="Agents and security"
        note="Rules bind the next call, in every running server."
        actions={
          status.data?.isHalted ? (
            <Button className="primary" disabled={isLocked} onClick={() => control({ action: 'emergency_resume' })}>
              Lift the halt
            </Button>
          ) : (
            <Confirm
              className="danger"
              verb="Halt"
              subject="all agents"
              consequence="Pith refuses every tool call until you lift the halt."
              disabled={isLocked}
              onConfirm={() => control({ action: 'emergency_halt' })}
            >
              <OctagonX /> Emergency halt
            </Confirm>
          )
        }
      />
      <AdminUnlock />
      <Card title="Agents">
        <Loaded query={status}>
          {({ agents, tools }) => (
            <fieldset className="feed" disabled={isLocked}>
              <Table
                // In the order of names, so that a row stays under the pointer while agents call.
                rows={agents.toSorted((a, b) => a.agent.localeCompare(b.agent))}
                keyOf={({ agent }) => agent}
                columns={{
                  Agent: ({ agent }) => <code>{agent}</code>,
                  State: ({ state, reason }) => (
                    <>
                      <Badge tone={TONES[state]}>{state}</Badge> {reason}
                    </>
                  ),
                  Policy: (agent) => <Policy agent={agent} tools={tools} control={control} />,
                  '#Calls': ({ calls }) => count(calls),
                  'Last call': ({ seenAt }) => <span className="muted">{seenAt ? ago(seenAt) : 'never'}</span>,
                  Actions: (agent) => <Switches agent={agent} control={control} />,
                }}
                empty={<Empty title="No agent has called yet">Set PITH_AGENT_ID to give one a lasting name.</Empty>}
              />
            </fieldset>
          )}
        </Loaded>
      </Card>
      <LedgerCheck />
      <AuditLog />
    </>
  );
}

function Switches({ agent: { agent, state }, control }: { agent: Agent; control: Control }): ReactNode {
  const act = (action: string) => () => control({ action, agent_id: agent });
  return (
    <>
      <Button disabled={state === 'blocked'} onClick={act(state === 'paused' ? 'resume' : 'pause')}>
        {state === 'paused' ? 'Resume' : 'Pause'}
      </Button>{' '}
      <Button onClick={act(state === 'blocked' ? 'unblock' : 'block')}>
        {state === 'blocked' ? 'Unblock' : 'Block'}
      </Button>
    </>
  );
}

function Policy({ agent, tools, control }: { agent: Agent; tools: string[]; control: Control }): ReactNode {
  const [isChoosing, setChoosing] = useState(false);
  const set = (policy: string, custom_tools?: unknown[]): void => {
    control({ action: 'set_policy', agent_id: agent.agent, policy, custom_tools });
    setChoosing(false);
  };
  return (
    <div className="row">
      <Select
        label={`Policy of ${agent.agent}`}
        value={agent.policy}
        options={POLICIES}
        onChange={(policy) => (policy === 'custom' ? setChoosing(true) : set(policy))}
      />
      {agent.policy === 'custom' && <Button onClick={() => setChoosing(true)}>Edit ({agent.tools.length})</Button>}
      {isChoosing && (
        <Dialog title={`Tools that ${agent.agent} may use`} onClose={() => setChoosing(false)}>
          <Form className="stack" onSubmit={(fields) => set('custom', fields.getAll('tool'))}>
            <div className="checks">
              {tools.map((tool) => (
                <label key={tool} className="row">
                  <input type="checkbox" name="tool" value={tool} defaultChecked={agent.tools.includes(tool)} />
                  <code>{tool}</code>
                </label>
              ))}
            </div>
            <Button type="submit" className="primary">
              Save policy
            </Button>
          </Form>
        </Dialog>
      )}
    </div>
  );
}
