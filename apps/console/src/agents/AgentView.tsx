import type { Agent } from '@shirabe/contracts';
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { useList } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { useHasRole } from '../session/me.ts';
import { NotFound } from '../shell/Faults.tsx';
import { Page } from '../ui/Page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { InputForm } from './InputForm.tsx';
import { useAgentWords } from './names.ts';
import { PastRuns } from './PastRuns.tsx';
import { strings } from './strings.ts';

function AgentPage({ agent }: { agent: Agent }): ReactNode {
  const t = useStrings(strings);
  const isAdmin = useHasRole()('admin');
  const { title, description } = useAgentWords()(agent);
  return (
    <Page title={title} description={description} back={{ to: '/agents', label: t.title }} narrow>
      {agent.available ? (
        <InputForm agent={agent} />
      ) : (
        <div className="card">
          <Empty icon={Unplug} title={t.needsModel}>
            {isAdmin ? t.needsModelAdmin : t.needsModelHint}
          </Empty>
        </div>
      )}
      <PastRuns agent={agent.name} title={t.pastRuns} />
    </Page>
  );
}

export function AgentView(): ReactNode {
  const { name } = useParams();
  const list = useList<Agent>('/v1/agents');
  if (name === 'answer') return <Navigate to="/" replace />;
  return (
    <Loaded query={list}>
      {(agents) => {
        const agent = agents.find((one) => one.name === name);
        return agent ? <AgentPage key={name} agent={agent} /> : <NotFound />;
      }}
    </Loaded>
  );
}
