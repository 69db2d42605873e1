import type { Run } from '@shirabe/contracts';
import {
  Bot,
  GraduationCap,
  ListOrdered,
  MessageSquare,
  Network,
  ScrollText,
  type LucideIcon,
} from 'lucide-react';
import { defineStrings, useStrings } from '../i18n/strings.ts';

const builtIn = defineStrings<Partial<Record<string, [title: string, description: string]>>>(
  {
    answer: ['Questions', 'Answers a question from the documents.'],
    quiz: ['Quiz', 'Tests you on a topic, a document or your own notes, and explains each answer.'],
    report: [
      'Report',
      'Researches a topic across the collections, and writes it up with every sentence cited.',
    ],
    split: ['Subtasks', 'Splits a task into ordered steps, following the development documents.'],
    supervisor: ['Supervisor', 'Takes a larger task, and hands its parts to the other agents and tools.'],
  },
  {
    answer: ['質問', '文書にもとづいて質問に答えます。'],
    quiz: ['クイズ', 'トピック、文書、自分のメモから出題し、答えを解説します。'],
    report: ['レポート', 'コレクションを横断して調べ、すべての文に出典を付けてまとめます。'],
    split: ['サブタスク', '開発文書に沿って、タスクを順序のある手順に分けます。'],
    supervisor: ['スーパーバイザー', '大きなタスクを、ほかのエージェントやツールに振り分けて進めます。'],
  },
);

const icons = new Map([
  ['answer', MessageSquare],
  ['quiz', GraduationCap],
  ['report', ScrollText],
  ['split', ListOrdered],
  ['supervisor', Network],
]);

const quizNames = defineStrings(
  { notes: 'A quiz on pasted notes', on: (subject: string) => `A quiz on ${subject}` },
  { notes: 'メモから作ったクイズ', on: (subject) => `「${subject}」のクイズ` },
);

/** What a run was asked. A quiz's is worded by the router, in English. */
export function useTask(): (run: Run) => string {
  const t = useStrings(quizNames);
  return ({ agent, question }) => {
    if (agent !== 'quiz') return question;
    return question === quizNames.en.notes ? t.notes : t.on(question.replace(quizNames.en.on(''), ''));
  };
}

export interface AgentWords {
  title: string;
  description: string;
  icon: LucideIcon;
}

/** A declared agent goes by what the config file says of it. */
export function useAgentWords(): (agent: { name: string; description?: string }) => AgentWords {
  const t = useStrings(builtIn);
  return ({ name, description: own = '' }) => {
    const [title, description] = (icons.has(name) ? t[name] : undefined) ?? [name, own];
    return { title, description, icon: icons.get(name) ?? Bot };
  };
}
