import './agents.css';
import type { Agent } from '@shirabe/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { path } from '../api/client.ts';
import { useList } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { Badge } from '../ui/Badge.tsx';
import { Page } from '../ui/Page.tsx';
import { Loaded } from '../ui/states.tsx';
import { useAgentWords } from './names.ts';
import { strings } from './strings.ts';

function Tile({ agent }: { agent: Agent }): ReactNode {
  const t = useStrings(strings);
  const { title, description, icon: Icon } = useAgentWords()(agent);
  return (
    <li className="card tile">
      <h2>
        <Icon />
        <Link to={path`/agents/${agent.name}`}>{title}</Link>
      </h2>
      <p>{description}</p>
      {!agent.available && (
        <div>
          <Badge tone="warn">{t.needsModel}</Badge>
        </div>
      )}
    </li>
  );
}

export function AgentsView(): ReactNode {
  const t = useStrings(strings);
  const list = useList<Agent>('/v1/agents');
  return (
    <Page title={t.title} description={t.about}>
      <Loaded query={list}>
        {(agents) => (
          <ul className="plain-list tiles">
            {agents
              .filter(({ name }) => name !== 'answer')
              .toSorted((a, b) => Number(b.available) - Number(a.available))
              .map((agent) => (
                <Tile key={agent.name} agent={agent} />
              ))}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}
