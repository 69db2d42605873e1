import type { Run } from '@shirabe/contracts';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { path } from '../api/client.ts';
import { useStrings } from '../i18n/strings.ts';
import { useRun } from '../runs/live.ts';
import { RunView } from '../runs/RunView.tsx';
import { Button } from '../ui/Button.tsx';
import { Page } from '../ui/Page.tsx';
import { saveFile } from '../ui/save.ts';
import { useAgentWords, useTask } from './names.ts';
import { quizIn } from './quiz/TakeQuiz.tsx';
import { strings } from './strings.ts';

/** A report comes with its list of sources. */
function save({ agent, answer, output, created_at }: Run): void {
  const text = agent === 'report' ? (output as { markdown: string }).markdown : answer;
  saveFile(`${agent}-${created_at.slice(0, 10)}.md`, text);
}

export function AgentRunView(): ReactNode {
  const t = useStrings(strings);
  const { name = '', id = '' } = useParams();
  const { title } = useAgentWords()({ name });
  const taskOf = useTask();
  const run = useRun(id, { steps: false }).data?.run;
  const isDone = run?.status === 'completed' && run.output != null;
  const actions = isDone && run.agent !== 'quiz' && (
    <Button icon={Download} onClick={() => save(run)}>
      {t.download}
    </Button>
  );
  return (
    <Page
      title={title}
      // A report opens with its topic.
      description={!(isDone && run.agent === 'report') && run && taskOf(run)}
      back={{ to: path`/agents/${name}`, label: t.another }}
      actions={actions}
      narrow
    >
      <div data-agent={run?.agent}>
        <RunView key={id} runId={id} renderOutput={quizIn} />
      </div>
    </Page>
  );
}
