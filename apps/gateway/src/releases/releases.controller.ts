import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  ChangeQuery,
  JobAccepted,
  NewOptimization,
  Optimization,
  pageOf,
  PageQuery,
  Release,
  ReleaseChange,
  type Page,
} from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';

@ApiTags('learning')
@Controller('v1')
export class ReleasesController {
  constructor(private readonly services: Services) {}

  @Post('optimizations')
  @Operation('Learn from the feedback, or join the optimisation that is under way', 202, JobAccepted)
  optimize(
    @Body({ schema: NewOptimization.default({}) }) body: NewOptimization,
    @CurrentCall() call: Call,
  ): Promise<JobAccepted> {
    return this.services.evaluator.optimize(body, call);
  }

  @Get('optimizations/:id')
  @Operation("Get an optimisation's outcome, by its job's id", 200, Optimization)
  getOptimization(@PathName('id') id: string, @CurrentCall() call: Call): Promise<Optimization> {
    return this.services.evaluator.getOptimization({ id }, call);
  }

  @Get('releases')
  @Operation(
    'List the releases with their evidence, newest first and the defaults last',
    200,
    pageOf(Release),
  )
  listReleases(
    @Query({ schema: PageQuery }) page: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<Release>> {
    return this.services.evaluator.listReleases(page, call);
  }

  @Post('releases/rollback')
  @Operation('Go back to the release that was live before', 200, Release)
  rollBack(@CurrentCall() call: Call): Promise<Release> {
    return this.services.evaluator.rollBack({}, call);
  }

  @Get('releases/:id')
  @Operation('Get a release, by its id or number', 200, Release)
  getRelease(@PathName('id') id: string, @CurrentCall() call: Call): Promise<Release> {
    return this.services.evaluator.getRelease({ id }, call);
  }

  @Get('releases/:id/changes')
  @Operation('List what a release has learned', 200, pageOf(ReleaseChange))
  listChanges(
    @PathName('id') id: string,
    @Query({ schema: ChangeQuery }) query: ChangeQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<ReleaseChange>> {
    return this.services.evaluator.listChanges({ ...query, id }, call);
  }

  @Post('releases/:id/activate')
  @Operation('Make a release that passed the gate live, or "defaults"', 200, Release)
  activateRelease(@PathName('id') id: string, @CurrentCall() call: Call): Promise<Release> {
    return this.services.evaluator.activateRelease({ id }, call);
  }
}
