import { describe } from '@jest/globals';
import { keys } from './access/keys.ts';
import { deploy } from './harness/deployment.ts';

const deployment = deploy('one process');

describe('keys', () => keys(deployment));
