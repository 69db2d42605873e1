import type { PartHealth } from '@shirabe/contracts';
import type { ChatModel } from './chat/chat-model.ts';
import type { Loadable } from './local/state.ts';

export function modelHealth(kind: PartHealth['kind'], model?: Loadable<{ name: string }>): PartHealth {
  const state = model?.state() ?? { status: 'off' };
  if (state.status === 'off') return { kind, status: 'off', detail: null };
  return {
    kind,
    status: state.status,
    detail: state.status === 'ready' ? state.model.name : (state.reason ?? null),
  };
}

export function chatHealth(chat: ChatModel | undefined): PartHealth {
  return { kind: 'chat', status: chat ? 'configured' : 'off', detail: chat?.name ?? null };
}
