import { Module, type DynamicModule } from '@nestjs/common';
import { RagModule, type RagOptions } from '@shirabe/retrieval';

const identity = {
  service: 'research',
  description:
    'Research: scientific papers, studies, experiments, measurements and findings. 研究、論文、実験、測定結果。',
};

@Module({})
export class ResearchRagModule {
  static register(options: RagOptions): DynamicModule {
    return { module: ResearchRagModule, imports: [RagModule.register(identity, options)] };
  }
}
