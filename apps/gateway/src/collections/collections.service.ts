import { Injectable } from '@nestjs/common';
import {
  requireRole,
  ShirabeError,
  type Collection,
  type NewCollection,
  type Page,
  type PageQuery,
} from '@shirabe/contracts';
import { findCollections, ragServices, readCursor, toPage } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { Services } from '../services.ts';

@Injectable()
export class CollectionsService {
  constructor(private readonly services: Services) {}

  async create(request: NewCollection, call: Call): Promise<Collection> {
    requireRole(call.caller, 'admin');
    const known = await ragServices(this.services.db);
    if (!known.includes(request.service)) {
      throw new ShirabeError(
        'invalid_request',
        `service: there is no RAG service "${request.service}". Choose from: ${known.join(', ')}`,
      );
    }
    return this.services.rag(request.service).createCollection(request, call);
  }

  async list({ cursor, limit }: PageQuery, call: Call): Promise<Page<Collection>> {
    const after = readCursor(cursor) ?? '';
    const rows = (await findCollections(this.services.db, call.caller)).filter(({ name }) => name > after);
    const { items, next_cursor } = toPage(rows, limit, ({ name }) => name);
    const described = items.map(({ service, name }) =>
      this.services.rag(service).getCollection({ collection: name }, call),
    );
    return { items: await Promise.all(described), next_cursor };
  }
}
