import { Module, type DynamicModule } from '@nestjs/common';
import { RagModule, type RagOptions } from '@shirabe/retrieval';

const identity = {
  service: 'development',
  description:
    'Development: software documentation, runbooks, APIs, configuration, errors and releases. 開発、設計、手順書、設定、障害対応。',
};

@Module({})
export class DevRagModule {
  static register(options: RagOptions): DynamicModule {
    return { module: DevRagModule, imports: [RagModule.register(identity, options)] };
  }
}
